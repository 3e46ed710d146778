// Command plugin is all three of the project's Pulumi plugins. It takes its
// role from the name that it is started under, pulumi-resource-<package>.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider/azurenative"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider/openshift"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider/tls"
	"github.com/openshift-azurestack/openshift-azurestack/internal/tempdir"
)

func main() {
	if err := run(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	for _, plugin := range []provider.Plugin{azurenative.Plugin(), tls.Plugin(), openshift.Plugin()} {
		if filepath.Base(args[0]) == "pulumi-resource-"+plugin.Name && len(args) > 1 {
			// Here, since a destroy starts the plugins but runs neither the program nor the installer.
			if err := tempdir.RemoveAbandoned(); err != nil {
				fmt.Fprintln(os.Stderr, "warning:", err)
			}
			// The engine's address comes last, after any logging flags.
			return provider.Serve(plugin, args[len(args)-1])
		}
	}
	return errors.New("this is a Pulumi plugin, which `pulumi` starts by itself")
}
