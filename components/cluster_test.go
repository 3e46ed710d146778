package components

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAProgramsOwnMachineSetNeedsNodesThatJoinByName(t *testing.T) {
	byAddress := &plan{ClusterArgs: ClusterArgs{DNS: ClusterDNS{OnNodes: true, PublishRecords: true}}}
	cluster := &Cluster{workers: &workerPools{plan: byAddress}}
	_, err := cluster.NewWorkerPool(nil, Workers{Pool: Pool{Name: "own", MachineAPI: true}})
	require.ErrorContains(t, err, "needs such a pool in ClusterArgs too")
}
