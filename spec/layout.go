package spec

import "fmt"

// Layout counts the workers that OpenShift's own pods could run on. Its zero value passes every check.
type Layout struct {
	Workers int `pulumi:"workers"`
	// Untainted counts those with neither a NoSchedule nor a NoExecute taint.
	Untainted int `pulumi:"untainted"`
	// Infra counts those that the router and the registry are confined to.
	Infra int `pulumi:"infra"`
	// EarlyEviction names the pools whose nodes would have a NoExecute taint from their first moment, as
	// those of the machine API do. The taint whose key is InfraLabel does no harm, and does not count.
	EarlyEviction []string `pulumi:"earlyEviction"`
}

// Placement is what a cluster has decided about its own pods.
type Placement struct {
	// Pairs says that the router, the registry and monitoring each run two pods, on different nodes.
	Pairs              bool
	MastersSchedulable bool
}

// AtInstall returns what the installer decides. It counts tainted workers too, and the pairs stay for life.
func (l Layout) AtInstall() Placement {
	return Placement{Pairs: l.Workers != 1, MastersSchedulable: l.Workers == 0}
}

// Shortages describes each kind of pod that would be left without a node.
func (l Layout) Shortages(p Placement) (shortages []string) {
	need, nodes := 1, "one node"
	if p.Pairs {
		need, nodes = 2, "two nodes"
	}
	// With no worker at all, we let the masters take the pods.
	if l.Workers > 0 && l.Untainted < need && !p.MastersSchedulable {
		shortages = append(shortages, fmt.Sprintf(
			"OpenShift's monitoring needs %s without a NoSchedule or NoExecute taint, and the pools have %d; add a worker, or remove a taint", nodes, l.Untainted))
	}
	if l.Infra > 0 && l.Infra < need {
		shortages = append(shortages, "this cluster's router and registry each need two nodes, and the infra pools have one; give them two, or none")
	}
	for _, pool := range l.EarlyEviction {
		shortages = append(shortages, fmt.Sprintf(
			"the machine API gives the nodes of pool %s their NoExecute taint before the cloud node manager has run, which then never does; use NoSchedule, or the key %s", pool, InfraLabel))
	}
	return shortages
}
