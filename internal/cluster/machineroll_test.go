package cluster

import (
	"strconv"
	"strings"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestWhichMachinesARollDeletesNext(t *testing.T) {
	sized := func(size string) machinev1.MachineSpec {
		return machinev1.MachineSpec{ProviderSpec: machinev1.ProviderSpec{Value: &runtime.RawExtension{Raw: []byte(`{"vmSize":"` + size + `"}`)}}}
	}
	for name, tc := range map[string]struct {
		// machines has a size for each, and what is amiss with it.
		machines string
		atOnce   int
		want     []string
	}{
		"one at a time":                              {machines: "old,old,old", atOnce: 1, want: []string{"0"}},
		"or as many as are allowed":                  {machines: "old,old,old", atOnce: 2, want: []string{"0", "1"}},
		"not before the successor is Ready":          {machines: "old,old,new unready", atOnce: 1},
		"nor before the last has left":               {machines: "old leaving,old,old,new", atOnce: 1},
		"a successor and its forerunner count once":  {machines: "old leaving,old,old,new unready", atOnce: 2, want: []string{"1"}},
		"one that does not work goes first":          {machines: "old,old unready,old", atOnce: 1, want: []string{"1"}},
		"none while the set has too many of its own": {machines: "old,old,old,old", atOnce: 1},
		"but those too go in turn":                   {machines: "old unready,old unready,old unready", atOnce: 1, want: []string{"0"}},
		"and wait for their successors":              {machines: "new unready,old unready,old unready", atOnce: 1},
		"a new one never":                            {machines: "NEW,new unready,new", atOnce: 3},
	} {
		t.Run(name, func(t *testing.T) {
			set := machinev1.MachineSet{Spec: machinev1.MachineSetSpec{Replicas: new(int32(3)), Template: machinev1.MachineTemplateSpec{Spec: sized("new")}}}
			var machines []machinev1.Machine
			var nodes []corev1.Node
			for i, described := range strings.Split(tc.machines, ",") {
				size, state, _ := strings.Cut(described, " ")
				meta := metav1.ObjectMeta{Name: strconv.Itoa(i)}
				if state != "unready" {
					ready := corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}}
					nodes = append(nodes, corev1.Node{ObjectMeta: meta, Status: ready})
				}
				if state == "leaving" {
					meta.DeletionTimestamp = new(metav1.Now())
				}
				machines = append(machines, machinev1.Machine{ObjectMeta: meta, Spec: sized(size), Status: machinev1.MachineStatus{NodeRef: &corev1.ObjectReference{Name: meta.Name}}})
			}
			assert.Equal(t, tc.want, surveyRoll(set, machines, nodes).next(tc.atOnce))
		})
	}
}
