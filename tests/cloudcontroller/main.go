// Command cloud-controller makes one pass of the real cloud-provider-azure: it
// looks up each Node and serves one Service. It reads a cluster's objects as
// JSON on stdin and reports on stdout. It is a module of its own, so that the
// product does not depend on what it links. tests/peers runs it on the emulator.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
)

// cluster is what the controller would read from the Kubernetes API.
type cluster struct {
	InfraID string
	// CloudConfig is openshift-config/cloud-provider-config.
	CloudConfig corev1.ConfigMap
	// Credentials is openshift-cloud-controller-manager/azure-cloud-credentials.
	Credentials corev1.Secret
	Nodes       []*corev1.Node
	Service     *corev1.Service
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "cloud-controller:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if err := requireLoopbackProxy(); err != nil {
		return err
	}
	var c cluster
	if err := json.NewDecoder(os.Stdin).Decode(&c); err != nil {
		return fmt.Errorf("reading the cluster from stdin: %w", err)
	}
	config, err := c.mergedConfig()
	if err != nil {
		return err
	}
	if err := refuseMetadataService(config); err != nil {
		return err
	}
	removeEndpoints, err := c.mountEndpoints()
	if err != nil {
		return err
	}
	defer removeEndpoints()

	result, err := c.reconcile(ctx, config)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}
