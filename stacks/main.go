package stacks

import (
	"fmt"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Main is pulumi.Run for Run, but adds nothing to an error that the engine has already shown.
func Main() {
	shown := false
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		err := Run(ctx)
		if err != nil && !isEcho(err) {
			shown = ctx.Log.Error(err.Error(), nil) == nil
		}
		return err
	})
	if err == nil {
		return
	}
	if !shown && !isEcho(err) {
		fmt.Fprintln(os.Stderr, "error:", err)
	}
	os.Exit(constant.ExitStatusLoggedError)
}

// isEcho knows what the program hears when the engine ends a run for a failed step. The SDK keeps only its text.
func isEcho(err error) bool {
	return strings.Contains(err.Error(), "code = Unavailable") || strings.Contains(err.Error(), "code = Canceled")
}
