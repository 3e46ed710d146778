package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadTellsGivenFaultDomainsFromTheDefault(t *testing.T) {
	plain := mustLoad(t, "{}")
	assert.Equal(t, 2, plain.Stamp.FaultDomains)
	assert.False(t, plain.Stamp.FaultDomainsGiven)
	assert.Zero(t, plain.ControlPlane.FaultDomains)

	given := mustLoad(t, `{stamp: {faultDomains: "2"}, controlPlane: {faultDomains: 3}}`)
	assert.True(t, given.Stamp.FaultDomainsGiven)
	assert.Equal(t, 3, given.ControlPlane.FaultDomains)
}
