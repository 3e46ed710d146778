package installer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509/pkix"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/template"

	"github.com/google/uuid"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/certs"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"list": func(items ...string) []string { return items },
	"text": func(data []byte) string { return string(data) },
	// JSON is YAML, so this quotes any text safely.
	"json": func(value any) (string, error) {
		data, err := json.Marshal(value)
		return string(data), err
	},
	"base64": func(value any) string { return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s", value)) },
}).ParseFS(templateFiles, "templates/*"))

// install is what the installer keeps between its commands, and what its templates read.
type install struct {
	Root struct{ CertRaw, KeyRaw []byte } `json:"*tls.RootCA"`

	Config                       config
	Source, Release              string
	InfraID, ClusterID, Password string
	ConfigServer                 certs.Pair
	Credentials                  credentials `json:"-"`
	Endpoints                    string
}

func (i install) Domain() string  { return i.Config.Metadata.Name + "." + i.Config.BaseDomain }
func (i install) Group() string   { return cmp.Or(i.Azure().ResourceGroupName, i.InfraID+"-rg") }
func (i install) Azure() platform { return i.Config.Platform.Azure }
func (i install) Workers() int    { return *i.Config.Compute[0].Replicas }
func (i install) Masters() int    { return *i.Config.ControlPlane.Replicas }

// Minor describes the release.
func (i install) Minor() release.Minor { return release.Of(i.Release) }

// Modern reports whether the release is 4.19 or later, which keeps the config server's CA in the cluster.
func (i install) Modern() bool { return release.AtLeast(i.Release, "4.19") }

// Channel is the one that the installer subscribes the cluster to.
func (i install) Channel() string {
	if strings.Contains(i.Release, "okd") {
		return "stable-scos-4"
	}
	return "stable-" + i.Minor().Name
}

// Pointer returns a role's Ignition config.
func (i install) Pointer(role string) (string, error) {
	return render("pointer.ign", map[string]string{"Role": role, "Domain": i.Domain(), "CA": string(i.Root.CertRaw)})
}

// CloudConfig returns the cloud provider's.
func (i install) CloudConfig() (string, error) { return render("cloud.conf", i) }

func render(name string, data any) (string, error) {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, name, data)
	return out.String(), err
}

func createManifests(ctx context.Context, dir folder, version string) error {
	loaded, err := loadConfig(ctx, dir, version)
	if err != nil {
		return err
	}
	i := install{Config: loaded.config, Release: version, ClusterID: uuid.NewString()}
	endpoints, err := json.Marshal(loaded.session.env)
	if err != nil {
		return err
	}
	i.Credentials, i.Endpoints = loaded.session.credentials, string(endpoints)
	i.Source, err = withoutPullSecret(loaded.source)
	if err != nil {
		return err
	}
	i.generate()

	archive, err := render("manifests.txtar", i)
	if err != nil {
		return err
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		err = errors.Join(err, dir.write(file.Name, file.Data))
	}
	return errors.Join(err, dir.writeJSON(stateFile, i), os.Remove(dir.path("install-config.yaml")))
}

func (i *install) generate() {
	name := strings.Join(strings.FieldsFunc(i.Config.Metadata.Name, func(r rune) bool { return r == '.' || r == '-' }), "-")
	i.InfraID = strings.TrimRight(name[:min(len(name), 21)], "-") + "-" + strings.ToLower(rand.Text()[:5])
	letters := rand.Text()
	i.Password = strings.Join([]string{letters[:5], letters[5:10], letters[10:15], letters[15:20]}, "-")
	root := certs.Pair{}.Issue(certs.Request{
		Subject: pkix.Name{CommonName: "root-ca", OrganizationalUnit: []string{"openshift"}}, Lifetime: certs.TenYears, RSA: true,
	})
	i.Root.CertRaw, i.Root.KeyRaw = root.Cert, root.Key
	i.ConfigServer = root.Issue(certs.Request{
		Subject: certs.Named("system:machine-config-server"), Hosts: []string{"api-int." + i.Domain()}, Lifetime: certs.TenYears,
	})
}

// withoutPullSecret returns install-config as the cluster keeps it.
func withoutPullSecret(source []byte) (string, error) {
	var fields map[string]json.RawMessage
	if err := yaml.Unmarshal(source, &fields); err != nil {
		return "", err
	}
	delete(fields, "pullSecret")
	kept, err := yaml.Marshal(fields)
	return string(kept), err
}
