// Package e2e runs the real Pulumi CLI and our plugins against the emulator.
package e2e

import (
	"testing"

	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var (
	infra = rig.Infra
	group = infra + "-rg"
)
