package emulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

// Exec starts a stamp, runs a command against it with stack dev selected, and stops it.
func Exec(ctx context.Context, options Options, command []string) (err error) {
	if options.Dir == "" {
		options.Dir, err = os.MkdirTemp("", "stamp-emulator-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(options.Dir)
	}
	program, programErr := os.Executable()
	options.Dir, err = filepath.Abs(options.Dir)
	err = errors.Join(err, programErr)
	if err != nil {
		return err
	}
	stamp, err := Start(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stamp.Close()) }()
	env, err := stamp.Workstation(program)
	if err != nil {
		return err
	}
	// The command is looked up on our own PATH.
	for _, variable := range env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			err = os.Setenv("PATH", path)
		}
	}
	err = errors.Join(err, selectDevStack(ctx, env))
	if err != nil {
		return err
	}
	return runToEnd(ctx, env, command)
}

func selectDevStack(ctx context.Context, env []string) error {
	_, noProject := os.Stat("Pulumi.dev.yaml")
	if _, noPulumi := exec.LookPath("pulumi"); noProject != nil || noPulumi != nil {
		return nil //nolint:nilerr // other clients need no stack
	}
	command := exec.CommandContext(ctx, "pulumi", "stack", "select", "--create", "--non-interactive", "dev")
	command.Env = env
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("selecting stack dev: %s", output)
	}
	return nil
}

// runToEnd outlives a Ctrl-C, which reaches the command too: it needs the stamp to wind down.
func runToEnd(ctx context.Context, env, args []string) error {
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return err
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt {
				_ = command.Process.Signal(received) // it may have ended already
			}
		}
	}()
	return command.Wait()
}

// ExitStatus returns a command's status as a shell would.
func ExitStatus(exit *exec.ExitError) int {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}
