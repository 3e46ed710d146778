package config

import (
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Preflight tunes the checks against the stamp.
type Preflight struct {
	Skip []string `json:"skip"`
}

// Timeouts bounds the waits, as Go durations such as "45m".
type Timeouts struct {
	Bootstrap string `json:"bootstrap"`
	Node      string `json:"node"`
	Cluster   string `json:"cluster"`
	Rollout   string `json:"rollout"`
}

func (c *checker) tuning(cfg *Config) {
	for i := range cfg.Preflight.Skip {
		c.choose(index("preflight.skip", i), &cfg.Preflight.Skip[i], spec.PreflightChecks()...)
	}
	c.duration("timeouts.bootstrap", &cfg.Timeouts.Bootstrap, spec.DefaultBootstrapTimeout)
	c.duration("timeouts.node", &cfg.Timeouts.Node, spec.DefaultNodeTimeout)
	c.duration("timeouts.cluster", &cfg.Timeouts.Cluster, spec.DefaultClusterTimeout)
	c.duration("timeouts.rollout", &cfg.Timeouts.Rollout, spec.DefaultRolloutTimeout)
}

func (c *checker) duration(path string, value *string, fallback string) {
	setDefault(value, fallback)
	if d, err := time.ParseDuration(*value); err != nil || d <= 0 {
		c.failf(path, "is %q; give a duration with its unit, such as %s", *value, fallback)
	}
}
