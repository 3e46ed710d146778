package guest

import (
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"sync"

	certv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
)

const (
	nodeBootstrapper = "system:serviceaccount:" + mco + ":node-bootstrapper"
	roleLabel        = "node-role.kubernetes.io/"
)

func (c controllers) runKubelets() {
	running := map[string]bool{}
	cloudController := sync.OnceValue(func() error { _, err := c.cloudController(c.host()); return err })
	for _, g := range c.members("") {
		if !g.runs() {
			continue
		}
		running[g.Name] = g.Phase >= registered
		if g.Role != bootstrap && g.Phase != ready {
			c.report(g, "kubelet", c.runKubelet(g, cloudController))
			running[g.Name] = g.Phase >= registered
		} else if g.Role != bootstrap {
			c.resumeStatus(g)
		}
	}
	for _, name := range c.names("nodes") {
		if !running[name] {
			c.setReady(name, false)
		}
	}
	c.syncMasters()
}

// resumeStatus is for a Node that somebody has made again. A running kubelet does not register a
// second time, but reports to any Node of its name (Kubernetes, pkg/kubelet/kubelet_node_status.go).
func (c controllers) resumeStatus(g *Guest) {
	node := load[corev1.Node](c.Cluster, "nodes", g.Name)
	if node == nil || len(node.Status.Conditions) > 0 {
		return
	}
	if initialized, err := c.initializeNode(g); c.report(g, "kubelet", err) && initialized {
		node = load[corev1.Node](c.Cluster, "nodes", g.Name)
		c.identify(g, node)
		c.save("nodes", g.Name, node)
		c.setReady(g.Name, true)
	}
}

func (c controllers) identify(g *Guest, node *corev1.Node) {
	node.Spec.ProviderID = "azure://" + g.VM
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: c.nic(g).Primary().Address.String()}}
}

// host is where the cluster's own pods run: the first master.
func (c controllers) host() *Guest { return append(c.members(master), c.members("")...)[0] }

// runKubelet takes a node one step: a client CSR, then its Node and a serving CSR, then Ready.
func (c controllers) runKubelet(g *Guest, cloudController func() error) error {
	switch g.Phase {
	case ignited:
		if !c.firstBoot(g) {
			return nil
		}
		if _, err := c.dial(g, "api-int."+c.Domain, apiPort); err != nil {
			return err
		}
		c.fileCSR(g, false)
	case askedToJoin:
		if csr := load[certv1.CertificateSigningRequest](c.Cluster, csrs, c.csrName(g, false)); csr == nil || !isApproved(csr) {
			return nil
		}
		c.register(g)
		c.fileCSR(g, true)
	default:
		if _, err := c.resolve(g, "api-int."+c.Domain); err != nil {
			return err
		}
		if err := cloudController(); err != nil {
			return fmt.Errorf("the node stays uninitialized: cloud-controller-manager: %w", err)
		}
		if initialized, err := c.initializeNode(g); !initialized {
			return err
		}
		c.setReady(g.Name, true)
		c.say(g, "kubelet: node is Ready")
	}
	g.Phase++
	c.Revision++
	return nil
}

func (c controllers) csrName(g *Guest, serving bool) string {
	return fmt.Sprintf("csr-%.8s-%s", c.vm(g).Properties.VMID, map[bool]string{false: "client", true: "serving"}[serving])
}

func (c controllers) fileCSR(g *Guest, serving bool) {
	request := &x509.CertificateRequest{Subject: pkix.Name{CommonName: "system:node:" + g.Name, Organization: []string{"system:nodes"}}}
	spec := certv1.CertificateSigningRequestSpec{
		SignerName: certv1.KubeAPIServerClientKubeletSignerName,
		Username:   nodeBootstrapper,
		Groups:     []string{"system:serviceaccounts", "system:serviceaccounts:" + mco, "system:authenticated"},
		Usages:     []certv1.KeyUsage{certv1.UsageDigitalSignature, certv1.UsageClientAuth},
	}
	if serving {
		request.DNSNames, request.IPAddresses = []string{g.Name}, []net.IP{c.nic(g).Primary().Address.AsSlice()}
		spec.SignerName, spec.Usages[1] = certv1.KubeletServingSignerName, certv1.UsageServerAuth
		spec.Username, spec.Groups = request.Subject.CommonName, []string{"system:nodes", "system:authenticated"}
	}
	der, _ := x509.CreateCertificateRequest(rand.Reader, request, certs.NewKey()) // fails only without randomness
	spec.Request = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der})
	csr := certv1.CertificateSigningRequest{Spec: spec}
	// The machine approver answers for nodes that have a Machine.
	if c.vm(g).Tags[machineSetTag] != "" {
		approve(&csr)
	}
	c.save(csrs, c.csrName(g, serving), csr)
}

func isApproved(csr *certv1.CertificateSigningRequest) bool {
	return len(csr.Status.Conditions) > 0 && csr.Status.Conditions[0].Type == certv1.CertificateApproved
}

func approve(csr *certv1.CertificateSigningRequest) {
	csr.Status.Conditions = []certv1.CertificateSigningRequestCondition{{Type: certv1.CertificateApproved, Status: corev1.ConditionTrue}}
}

// approveAll is the bootstrap machine's script. It leaves serving CSRs, as if it had stopped just before them.
func (c controllers) approveAll() {
	for _, csr := range list[certv1.CertificateSigningRequest](c.Cluster, csrs) {
		if len(csr.Status.Conditions) == 0 && csr.Spec.SignerName != certv1.KubeletServingSignerName {
			approve(csr)
			c.save(csrs, csr.Name, csr)
		}
	}
}

func (c controllers) register(g *Guest) {
	var node corev1.Node
	node.Labels = map[string]string{
		corev1.LabelHostname: g.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
		// These two are from --node-labels in the kubelet's unit (machine-config-operator, templates/worker/01-worker-kubelet).
		roleLabel + g.Role: "", "node.openshift.io/os_id": "rhcos",
	}
	node.Spec.Taints = []corev1.Taint{{Key: uninitializedTaint, Value: "true", Effect: corev1.TaintEffectNoSchedule}}
	// The kubelet reports its own address, by which a Machine finds its Node at once (machine-api-operator, pkg/controller/nodelink).
	if machine := c.machine(g.Name); machine != nil {
		maps.Copy(node.Labels, machine.Spec.Labels)
		node.Spec.Taints = append(node.Spec.Taints, machine.Spec.Taints...)
	}
	c.identify(g, &node)
	c.save("nodes", g.Name, node)
	c.setReady(g.Name, false)
}

func (c *Cluster) setReady(name string, isReady bool) {
	if node := load[corev1.Node](c, "nodes", name); node != nil {
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionStatus(when("", isReady, "").Status)}}
		c.save("nodes", name, node)
	}
}

// joinPool adds a guest's NIC to a backend pool.
func (c controllers) joinPool(grants []arm.Grant, g *Guest, pool string) error {
	if c.nic(g).InPool(pool) {
		return nil
	}
	nic := arm.Clone(c.nic(g))
	nic.Primary().Pools = append(nic.Primary().Pools, arm.Ref{ID: pool})
	return c.write(grants, nic.ID, nic)
}
