package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPoolsMistakesAreNamed(t *testing.T) {
	const scaled = "managedBy: machine-api, autoscale: "
	for pool, want := range map[string]string{
		"autoscale: {min: 0, max: 1}":                           "workers[0].autoscale: needs managedBy: machine-api",
		scaled + "{max: 3}":                                     "workers[0].autoscale: needs both min and max",
		scaled + "{min: -1, max: 3}":                            "workers[0].autoscale.min: is -1",
		scaled + "{min: 0, max: 0}":                             "workers[0].autoscale.max: is 0; use 1 to 700",
		scaled + "{min: 3, max: 2}":                             "workers[0].autoscale.max: is 2; use 3 to 700",
		scaled + "{min: 1, max: 2}, replicas: 3":                "workers[0].replicas: is 3; use 1 to 2",
		"maxUnavailable: 0":                                     "workers[0].maxUnavailable: is 0",
		"dataDisks: [{sizeGB: 8}]":                              "workers[0].dataDisks[0].lun: is required",
		"dataDisks: [{lun: 64, sizeGB: 8}]":                     "workers[0].dataDisks[0].lun: is 64",
		"dataDisks: [{lun: 0, sizeGB: 8}, {lun: 0, sizeGB: 8}]": "workers[0].dataDisks[1].lun: repeats 0",
		"dataDisks: [{lun: 0, sizeGB: 1024}]":                   "workers[0].dataDisks[0].sizeGB: is 1024; use 4 to 1023",
		"dataDisks: [{lun: 0, sizeGB: 8, type: UltraSSD_LRS}]":  `workers[0].dataDisks[0].type: is "UltraSSD_LRS"`,
		"subnet: storage":                                       "workers[0].subnet: needs network.existing",
	} {
		_, err := load(t, "workers: [{name: a, "+pool+"}]")
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "1 problem", pool)
	}
}

func TestAnAutoscaledPoolStartsAtItsMinimum(t *testing.T) {
	cfg := mustLoad(t, "workers: [{name: a, managedBy: machine-api, autoscale: {min: 0, max: 2}}]")
	assert.Zero(t, *cfg.Workers[0].Replicas)
}

func TestGPUSizesGetTheirLetterCaseBack(t *testing.T) {
	for _, size := range []string{"Standard_NC6s_v3", "Standard_NC4as_T4_v3", "Standard_NC24ads_A100_v4", "Standard_NC48ads_L40S_v4"} {
		assert.Equal(t, size, mustLoad(t, "workers: [{name: a, vmSize: "+strings.ToLower(size)+"}]").Workers[0].VMSize)
	}
}
