package spec

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAutoscaledPoolCountsAtItsMinimumInTheLayout(t *testing.T) {
	fixed := Pool{Replicas: 2}
	scaled := Pool{Replicas: 3, MachineAPI: true, Autoscale: Autoscale{Min: 1, Max: 5}}
	assert.Equal(t, 3, Topology{Workers: []Pool{fixed, scaled}}.WorkerCount())
}
