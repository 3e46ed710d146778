// Package config turns stack config into one checked and defaulted value.
// It reads files and the environment, but never the network.
package config

// Namespace is the project's name, and the prefix of its config keys.
const Namespace = "openshift-azurestack"

// Config is one cluster on one stamp. docs/configuration.md describes each key.
type Config struct {
	Stamp        Stamp        `json:"stamp"`
	Credentials  Credentials  `json:"credentials"`
	Cluster      Cluster      `json:"cluster"`
	Network      Network      `json:"network"`
	DNS          DNS          `json:"dns"`
	Image        Image        `json:"image"`
	ControlPlane ControlPlane `json:"controlPlane"`
	Workers      []WorkerPool `json:"workers"`
	Registry     Registry     `json:"registry"`
	Preflight    Preflight    `json:"preflight"`
	Timeouts     Timeouts     `json:"timeouts"`
	// Warnings are for the user to read. None of them stops a run.
	Warnings []string
}
