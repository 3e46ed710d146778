package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
)

// Source is a stack's config, as Pulumi hands it to the program.
type Source struct {
	// Stack names the stack file in messages.
	Stack string
	// Values holds a JSON document for each key under Namespace.
	Values map[string]string
	// Getenv reads the environment.
	Getenv func(string) string
	// HoldsSecret, if set, reports whether any value under a top-level key is encrypted.
	HoldsSecret func(key string) bool
}

// Keys lists the top-level config keys.
func Keys() []string { return keysOf(reflect.TypeFor[Config]()) }

// Load decodes, tidies, defaults and checks a stack's config. Its error lists every problem.
func Load(source Source) (*Config, error) {
	c := &checker{getenv: source.Getenv}
	cfg := &Config{}
	c.decode("", parseValues(source.Values), reflect.ValueOf(cfg).Elem())
	c.warnings = append(c.warnings, plainTextWarnings(cfg, source)...)
	c.size(source.Values)

	c.stamp(&cfg.Stamp)
	c.credentials(cfg)
	c.cluster(&cfg.Cluster)
	c.image(&cfg.Image)
	c.controlPlane(&cfg.ControlPlane)
	c.workers(cfg.Workers)
	c.network(cfg)
	c.poolSubnets(cfg)
	c.dns(cfg)
	c.surroundings(cfg)
	c.certificates(cfg)
	c.secrets(cfg.Cluster.Secrets)
	c.tuning(cfg)
	c.refuseSecrets(cfg)

	if err := c.problems.Err("in Pulumi." + source.Stack + ".yaml"); err != nil {
		return nil, err
	}
	cfg.Warnings = c.warnings
	return cfg, nil
}

// size warns ahead of a limit that ends a run before this program can say a word.
func (c *checker) size(values map[string]string) {
	const near = 100_000
	// Pulumi hands the config to the program in one variable of its environment.
	if encoded, _ := json.Marshal(values); len(encoded) > near {
		c.warnf("config", "takes %d kB, and Linux passes a program at most 128; give long values, such as CAs, by the keys that name a file", len(encoded)/1000)
	}
}

func parseValues(values map[string]string) map[string]any {
	tree := map[string]any{}
	for key, document := range values {
		decoder := json.NewDecoder(strings.NewReader(document))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) != nil {
			value = document
		}
		tree[key] = value
	}
	return tree
}

// checker gathers problems, and keeps each fault to one message.
type checker struct {
	getenv   func(string) string
	problems problem.List
	warnings []string
}

func (c *checker) warnf(path, format string, args ...any) {
	c.warnings = append(c.warnings, path+": "+fmt.Sprintf(format, args...))
}

// failf masks what it quotes, since a secret may have been given to the wrong key.
func (c *checker) failf(path, format string, args ...any) {
	const enough = 100
	if len(c.problems) >= enough || c.problems.Covers(path) {
		return
	}
	// Before a verb such as %.80q cuts a URL short of the @ that gives its password away.
	masked := slices.Clone(args)
	for i, arg := range args {
		switch quoted := arg.(type) {
		case string:
			masked[i] = redact.URLs(quoted)
		case error:
			masked[i] = redact.URLs(quoted.Error())
		}
	}
	c.problems.Addf(path, format, masked...)
}

// ok records err at path, and reports whether there was none.
func (c *checker) ok(path string, err error) bool {
	if err != nil {
		c.failf(path, "%v", err)
	}
	return err == nil
}

func (c *checker) required(path, value string) bool {
	if value == "" {
		c.failf(path, "is required")
	}
	return value != ""
}

// choose corrects the letter case of a value that must be one of choices. Empty stays empty.
func (c *checker) choose(path string, value *string, choices ...string) {
	if i := slices.IndexFunc(choices, func(s string) bool { return strings.EqualFold(s, *value) }); i >= 0 {
		*value = choices[i]
	} else if *value != "" {
		c.failf(path, "is %q; use one of %s", *value, strings.Join(choices, ", "))
	}
}

func (c *checker) within(path string, value, least, most int) bool {
	if value < least || value > most {
		c.failf(path, "is %d; use %d to %d", value, least, most)
		return false
	}
	return true
}

// setDefault fills in a value that was not given.
func setDefault[T comparable](value *T, fallback T) { *value = cmp.Or(*value, fallback) }
