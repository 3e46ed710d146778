package spec

// Settings are those in-cluster settings that depend on no other resource. Each can change on a running cluster.
type Settings struct {
	// Mirrors redirect image pulls, for a site that cannot reach Red Hat.
	Mirrors []Mirror `pulumi:"mirrors"`
	// NTPServers replace the nodes' time servers.
	NTPServers []string `pulumi:"ntpServers"`
	// StampCA says where the stamp's CA comes from, so that the cluster keeps one that only
	// a file or the environment has lost. If it is empty, every change to the CA is applied.
	StampCA CASource `pulumi:"stampCa"`
	// OtherCAs are further CAs that the nodes trust, such as a proxy's or a mirror's.
	OtherCAs []CASource `pulumi:"otherCas"`
	// APICertificate is served for api.<domain>, and IngressCertificate for *.apps.<domain>, in place of the cluster's own.
	// The cluster must trust the second, so put a private CA of its in OtherCAs.
	APICertificate     Certificate `pulumi:"apiCertificate"`
	IngressCertificate Certificate `pulumi:"ingressCertificate"`
	// EncryptEtcd has the API servers encrypt Secrets, ConfigMaps, routes and tokens before they store them.
	EncryptEtcd bool `pulumi:"encryptEtcd"`
}

// Certificate is what a server presents. Both fields are PEM.
type Certificate struct {
	// Chain has the server's own certificate first, followed by each one's issuer.
	Chain string `pulumi:"chain"`
	Key   string `pulumi:"key" secret:"always"`
}

// Secret is a Kubernetes Secret that the cluster is given.
type Secret struct {
	Namespace, Name string
	// Type is Opaque by default.
	Type string
	Data map[string]string
}

// CAFileVariable names a file with the stamp's CA, for a stack file that names none.
const CAFileVariable = "STAMP_CA_FILE"

// CASource is some CAs, and the place that they come from. A program that holds them itself sets only PEM.
type CASource struct {
	PEM string `pulumi:"pem"`
	// Setting is the key that gives them, or that would, such as stamp.caBundle.
	Setting string `pulumi:"setting"`
	// File is the path as the stack file spells it. What it holds can differ between machines.
	File string `pulumi:"file"`
	// Environment says that the stack file is silent, and the CAs are those of STAMP_CA_FILE, if any.
	Environment bool `pulumi:"environment"`
}

// Principal is a service principal of the cluster's own, in the deployer's tenant.
type Principal struct {
	// Operator is one of Operators, or empty for all that have no principal of their own.
	Operator     string `pulumi:"operator"`
	ClientID     string `pulumi:"clientId"`
	ClientSecret string `pulumi:"clientSecret" secret:"always"`
}

// Operators that sign in to the stamp.
const (
	OperatorCloudController = "cloudController"
	OperatorMachineAPI      = "machineApi"
	OperatorIngress         = "ingress"
	OperatorRegistry        = "imageRegistry"
	OperatorStorage         = "storage"
	OperatorNetwork         = "network"
)

// Operators lists those that sign in to the stamp.
func Operators() []string {
	return []string{OperatorCloudController, OperatorMachineAPI, OperatorIngress, OperatorRegistry, OperatorStorage, OperatorNetwork}
}

// Proxy is the cluster's way out of the site.
type Proxy struct {
	HTTPProxy  string `pulumi:"httpProxy" secret:"always"`
	HTTPSProxy string `pulumi:"httpsProxy" secret:"always"`
	// NoProxy lists hosts, .domains and networks to reach directly. The stamp's own are added.
	NoProxy []string `pulumi:"noProxy"`
}

// EveryHost sends nothing through the proxy. It must be the only entry of NoProxy.
const EveryHost = "*"

// Given reports whether there is a proxy.
func (p Proxy) Given() bool { return p.HTTPProxy != "" || p.HTTPSProxy != "" }

// Mirror lists where a repository's images are pulled from instead.
type Mirror struct {
	Source  string   `pulumi:"source" json:"source"`
	Mirrors []string `pulumi:"mirrors" json:"mirrors"`
}
