// Command import-install-config turns an install-config.yaml for Azure Stack Hub into a stack's config.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/importer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) != 2 {
		return errors.New("usage: import-install-config STACK install-config.yaml")
	}
	stack, path := args[0], args[1]
	document, err := text.ReadFile(path)
	if err != nil {
		return err
	}
	result, err := importer.Convert(document)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	file := "Pulumi." + stack[strings.LastIndex(stack, "/")+1:] + ".yaml"
	if existing, err := os.ReadFile(file); err == nil && strings.Contains(string(existing), "openshift-azurestack:") {
		return fmt.Errorf("%s has config already; import into a new stack", file)
	}
	if err := write(ctx, stack, result.Settings); err != nil {
		return err
	}
	fmt.Printf("Wrote %d settings to %s, secrets encrypted. The credentials are not in install-config.yaml; see docs/configuration.md.\n", len(result.Settings), file)
	if len(result.Changed) > 0 {
		fmt.Printf("Changed:\n  %s\n", strings.Join(result.Changed, "\n  "))
	}
	if len(result.Left) > 0 {
		fmt.Printf("Not carried over:\n  %s\n", strings.Join(result.Left, "\n  "))
	}
	return nil
}

// write leaves encryption to Pulumi. Secrets go through standard input, where no process list shows them.
func write(ctx context.Context, stack string, settings []importer.Setting) error {
	pulumi := func(input string, args ...string) error {
		command := exec.CommandContext(ctx, "pulumi", append(args, "--stack", stack)...)
		command.Stdin, command.Stderr = os.Stdin, os.Stderr
		if input != "" {
			command.Stdin = strings.NewReader(input)
		}
		if err := command.Run(); err != nil {
			return fmt.Errorf("pulumi %s %s: %w", args[0], args[1], err)
		}
		return nil
	}
	if err := pulumi("", "stack", "select", "--create"); err != nil {
		return err
	}
	plain := []string{"config", "set-all", "--path"}
	for _, s := range settings {
		if !s.Secret {
			plain = append(plain, "--plaintext", s.Path+"="+s.Value)
		} else if err := pulumi(s.Value, "config", "set", "--path", "--secret", s.Path); err != nil {
			return err
		}
	}
	return pulumi("", plain...)
}
