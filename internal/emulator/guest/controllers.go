package guest

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// etcdHandover is how long etcd keeps the bootstrap member after bootstrap reports complete.
const etcdHandover = 150 * time.Millisecond

// controllers is everything that runs in one cluster.
type controllers struct {
	*World
	*Cluster
}

func (c controllers) members(role string) []*Guest { return c.guests(c.ID, role) }

func (c controllers) readyNodes(role string) []*Guest {
	return slices.DeleteFunc(c.members(role), func(g *Guest) bool { return g.Phase != ready })
}

func (c controllers) run() {
	c.migrate()
	if c.QuorumLost {
		return
	}
	bootkube := c.runBootstrap()
	c.runKubelets()
	if bootkube != nil {
		c.report(bootkube, "bootkube", c.completeBootstrap(bootkube))
	}
	if c.BootstrapDone.IsZero() {
		return
	}
	if !c.EtcdDropped {
		c.QuorumLost = len(c.members(bootstrap)) == 0
		c.EtcdDropped = !c.QuorumLost && c.elapsed(c.BootstrapDone, etcdHandover)
	}
	if !c.runEtcd() {
		return
	}
	if masters := c.readyNodes(master); len(masters) > 0 {
		c.runMachineConfig()
		c.publishStream()
		c.runOperators(masters[0])
	}
}

// runBootstrap returns the bootstrap machine while it runs the control plane.
func (c controllers) runBootstrap() *Guest {
	machines := c.members(bootstrap)
	if len(machines) == 0 || !c.BootstrapDone.IsZero() {
		return nil
	}
	g := machines[0]
	if g.Phase != ready {
		if !c.firstBoot(g) || !c.report(g, "bootkube", c.checkCertificates()) {
			return nil
		}
		g.Phase = ready
		c.Revision++
	}
	c.approveAll()
	return g
}

func (c controllers) checkCertificates() error {
	return c.pair("kube-apiserver-internal-lb-server").Verify("api-int."+c.Domain, c.TLS["kube-apiserver-lb-signer.crt"], c.stamp.Now())
}

func (c controllers) completeBootstrap(bootkube *Guest) error {
	if c.Unapplied != "" {
		return errors.New(c.Unapplied)
	}
	masters := c.readyNodes(master)
	if len(masters) < c.Masters {
		return nil // their own consoles say why
	}
	// Once bootstrap's API stops, every master must be where the others look for it.
	apiInt, err := c.resolve(bootkube, "api-int."+c.Domain)
	if err != nil {
		return err
	}
	behind, _ := c.Route(c.origin(masters[0]), netip.AddrPortFrom(apiInt, apiPort))
	for _, g := range masters {
		if !slices.Contains(behind, g) {
			return fmt.Errorf("kube-apiserver on %s is not behind api-int: its NIC is outside the internal balancer's pool", g.Name)
		}
	}
	c.BootstrapDone = time.Now()
	c.save("configmaps", "kube-system/bootstrap", corev1.ConfigMap{Data: map[string]string{"status": "complete"}})
	return nil
}
