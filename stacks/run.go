// Package stacks maps a stack's config to the Cluster component, and its outputs to the stack's.
package stacks

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/openshift-azurestack/openshift-azurestack/config"
)

// Run loads the stack's config and declares its cluster.
func Run(ctx *pulumi.Context) error {
	cfg, err := config.Load(config.Source{
		Stack:       ctx.Stack(),
		Values:      configValues(ctx),
		Getenv:      os.Getenv,
		HoldsSecret: func(key string) bool { return ctx.IsConfigSecret(config.Namespace + ":" + key) },
	})
	if err != nil {
		return err
	}
	for _, warning := range cfg.Warnings {
		if err := ctx.Log.Warn(warning, nil); err != nil {
			return err
		}
	}
	return Install(ctx, cfg)
}

func configValues(ctx *pulumi.Context) map[string]string {
	const prefix = config.Namespace + ":"
	// The SDK cannot list keys, and a misspelt one must not go unseen.
	var all map[string]string
	_ = json.Unmarshal([]byte(os.Getenv(pulumi.EnvConfig)), &all) // absent under mocks
	values := map[string]string{}
	for key, value := range all {
		if name, ours := strings.CutPrefix(key, prefix); ours {
			values[name] = value
		}
	}
	for _, name := range config.Keys() {
		if value, set := ctx.GetConfig(prefix + name); set {
			values[name] = value
		}
	}
	return values
}
