// Command stamp-emulator runs a command against a local Azure Stack Hub.
// Started as openshift-install, it is the stand-in installer.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/installer"
)

const usage = "usage: stamp-emulator exec [flags] -- COMMAND [ARG...]"

func main() {
	err := run(context.Background(), os.Args)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(emulator.ExitStatus(exit))
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string) error {
	if filepath.Base(args[0]) == installer.Name {
		return installer.Run(ctx, args[1:], os.Stdout)
	}
	var options emulator.Options
	flags := flag.NewFlagSet(usage, flag.ContinueOnError)
	flags.StringVar(&options.Dir, "state", "", "keep the stamp, its CA and credentials, and Pulumi's backend in this `folder`")
	flags.StringVar(&options.Identity, "identity", "", "the identity `system`: adfs (the default) or entra")
	flags.StringVar(&options.Release, "release", installer.DefaultRelease, "the OpenShift `version` of the stand-in installer")
	flags.DurationVar(&options.Latency, "latency", 0, "add this `duration` to every request")
	flags.Uint64Var(&options.Faults, "faults", 0, "have a tenth of all requests go wrong, chosen by this `seed` (from 1)")
	flags.DurationVar(&options.CheckInTimeout, "provisioning-timeout", arm.DefaultCheckInTimeout, "end a VM's create with VmProvisioningTimeout if its guest has not checked in after this `duration`")
	flags.DurationVar(&options.PullTime, "pull-time", 0, "have each new VM take this `duration` to pull its images")
	flags.BoolVar(&options.LateVMsStayFailed, "late-vms-stay-failed", false, "keep a VM that checked in too late in the state Failed for good")
	flags.BoolVar(&options.ZonesHidden, "zones-hidden", false, "have VMs resolve no name in the tenant's DNS zones, as if none were delegated")
	flags.BoolVar(&options.ResolverDead, "resolver-dead", false, "have the stamp's resolver answer nothing")
	requests := flags.String("requests", "", "append one JSON line for each request to this `file`")
	flags.Usage = func() { fmt.Fprintln(flags.Output(), usage); flags.PrintDefaults() }
	if len(args) < 2 || args[1] != "exec" {
		return cmp.Or(flags.Parse(args[1:]), errors.New(usage))
	}
	if err := flags.Parse(args[2:]); err != nil || flags.NArg() == 0 {
		return cmp.Or(err, errors.New(usage))
	}
	if options.CheckInTimeout <= 0 {
		return fmt.Errorf("--provisioning-timeout: is %s; give a duration above zero, such as 30s", options.CheckInTimeout)
	}
	if *requests != "" {
		log, err := os.OpenFile(*requests, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("--requests: %w", err)
		}
		defer log.Close()
		options.Requests = log
	}
	return emulator.Exec(ctx, options, flags.Args())
}
