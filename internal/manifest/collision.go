package manifest

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
)

// claim is a part of the cluster that follows a key in the stack file. Without fields, it is the whole object.
type claim struct {
	kube.Key
	from   string
	fields []string
	// agreed is a value of the fields that is our own too.
	agreed any
}

// claims lists what the table holds, and what the other steps write.
func (c Cluster) claims(hasInfraNodes bool) []claim {
	claims := []claim{
		{Key: kube.Infrastructure.Key, from: "cluster.infraId"},
		{Key: kube.ClusterVersion.Key, from: "cluster.version and cluster.channel", fields: []string{"spec.clusterID", "spec.desiredUpdate", "spec.channel"}},
		{Key: kube.ManagedConfigMaps.Named(SignatureStore).Key, from: "cluster.releaseSignatureFile"},
	}
	for _, pool := range c.Workers {
		if pool.MachineAPI {
			claims = append(claims, claim{Key: kube.MachineSets.Named(c.InfraID + "-" + pool.Name).Key, from: "workers"})
		}
	}
	if c.WorkerCount() == 0 {
		claims = append(claims, claim{Key: kube.Scheduler.Key, from: "workers", fields: []string{"spec.mastersSchedulable"}, agreed: true})
	}
	if hasInfraNodes {
		claims = append(claims,
			claim{Key: kube.Router.Key, from: "workers[].role", fields: []string{"spec.nodePlacement"}},
			claim{Key: kube.Registry.Key, from: "workers[].role", fields: []string{"spec.nodeSelector", "spec.tolerations"}})
	}
	for _, s := range settings {
		if s.OnlyOurs == nil {
			claims = append(claims, claim{Key: s.Key, from: s.From})
		} else if fields := s.OnlyOurs(c); len(fields) > 0 {
			claims = append(claims, claim{Key: s.Key, from: s.From, fields: fields})
		}
	}
	return claims
}

// Collisions says, by ID, why some of an administrator's manifests cannot stand beside our settings. Each would undo the other at every run.
func (c Cluster) Collisions(objects []Object, hasInfraNodes bool) map[string]string {
	collisions := map[string]string{}
	for _, ours := range c.claims(hasInfraNodes) {
		i := slices.IndexFunc(objects, func(o Object) bool { return o.ID() == ours.ID() })
		if i < 0 {
			continue
		}
		if len(ours.fields) == 0 {
			collisions[ours.ID()] = fmt.Sprintf("gives %s, which this program writes from %s; use that key, and remove the manifest", ours, ours.from)
		}
		var given property.Map
		_ = json.Unmarshal(objects[i].JSON, &given) // we encoded it
		for _, field := range ours.fields {
			if value := property.Lookup(given, field); !isEmpty(value) && value != ours.agreed {
				collisions[ours.ID()] = fmt.Sprintf("sets %s of %s, which this program writes from %s; remove that field", field, ours, ours.from)
			}
		}
	}
	return collisions
}
