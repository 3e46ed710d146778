package soak

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// Each round changes all that a pool can have, is killed, and is then resumed or set back.
func TestAKillDuringAChangeToThePools(t *testing.T) {
	wholeSoak(t)
	t.Parallel()
	const kept = "{lun: 0, sizeGB: 8}"
	image := func(stream string) string {
		return "image: {followCluster: true, source: " + rig.WriteFile(t, "rhcos.vhd.gz", rhcos.Of(stream).Gzipped()) + "}\n"
	}
	plain := image("9.6") + "workers: [{name: ours, replicas: 2, dataDisks: [" + kept + "]}, {name: theirs, managedBy: machine-api, replicas: 1}]"
	grown := image("9.8") + `workers: [{name: ours, replicas: 2, dataDisks: [` + kept + `, {lun: 1, sizeGB: 8}]},
  {name: theirs, managedBy: machine-api, autoscale: {min: 1, max: 2}, dataDisks: [` + kept + `]},
  {name: more, managedBy: machine-api, autoscale: {min: 0, max: 1}}]`
	s := &killable{t: t}
	s.Stack = rig.NewStack(t, emulator.Options{Middleware: s.saboteur.Middleware}, plain)
	s.Up()
	disks := func() map[string]string {
		byName := map[string]string{}
		for _, disk := range rig.All[*arm.Disk](s.Stamp) {
			if names.VMOfDataDisk(disk.Name) != "" {
				byName[disk.Name] = disk.Properties.UniqueID
			}
		}
		return byName
	}
	first := disks()

	atEachWrite(t, s, nil, func(t *testing.T, write int) bool {
		s.Edit(grown)
		killed := s.killUp(write)
		assert.GreaterOrEqual(t, len(s.ReadyNodes()), 3+2, "one worker is away at a time")
		if write%2 == 1 {
			s.Up()
			assert.Len(t, disks(), 2*2+1)
			assert.Subset(t, disks(), first)
			assert.Len(t, rig.Objects[json.RawMessage](s.Stamp, "machineautoscalers/"), 2)
		}
		s.Edit(plain)
		s.Up()
		assert.Equal(t, first, disks())
		assert.Len(t, s.ReadyNodes(), 3+3)
		assert.Len(t, rig.All[*arm.VM](s.Stamp), 3+3)
		assert.Len(t, rig.Objects[json.RawMessage](s.Stamp, "machinesets/"), 1)
		assert.Empty(t, rig.Objects[json.RawMessage](s.Stamp, "machineautoscalers/"))
		assert.Empty(t, rig.Objects[json.RawMessage](s.Stamp, "clusterautoscalers/"))
		return killed
	})
	s.Destroy()
	assert.Empty(t, s.Inventory())
}
