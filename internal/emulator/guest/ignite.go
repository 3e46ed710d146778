package guest

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	ignition "github.com/coreos/ignition/v2/config"
	latest "github.com/coreos/ignition/v2/config/v3_6_experimental"
	"github.com/coreos/ignition/v2/config/v3_6_experimental/types"
	"github.com/vincent-petithory/dataurl"
)

// ignite is a VM's first boot: Ignition's own parser, and the fetches that the config asks for.
func (w *World) ignite(g *Guest) error {
	config, err := parse(w.vm(g).Properties.OSProfile.CustomData)
	if err != nil {
		return fmt.Errorf("custom data: %w", err)
	}
	var roots []byte
	for _, authority := range config.Ignition.Security.TLS.CertificateAuthorities {
		roots = append(append(roots, contents(authority)...), '\n')
	}
	var role, cluster string
	if source := config.Ignition.Config.Replace.Source; source != nil {
		config, err = w.fetchBlob(g, *source, roots)
		if err != nil {
			return err
		}
	}
	for _, reference := range config.Ignition.Config.Merge {
		var served types.Config
		served, role, cluster, err = w.fetchFromConfigServer(g, *reference.Source, roots)
		if err != nil {
			return err
		}
		config = latest.Merge(config, served)
	}
	files := filesOf(config)
	if role == "" {
		c, err := newCluster(files)
		if err != nil {
			return err
		}
		role, cluster = bootstrap, c.ID
		if w.Clusters[c.ID] == nil {
			w.Clusters[c.ID] = c
		}
	}
	g.Role, g.Cluster, g.Files, g.Phase = role, cluster, files, ignited
	g.IgnitedAt = time.Now()
	g.Config = w.Clusters[cluster].renderedName(role)
	w.Clusters[cluster].Revision++
	w.say(g, "ignition: finished as "+role)
	return nil
}

// parse takes a warning as fatal too: it means a field that the node ignores.
func parse(raw []byte) (types.Config, error) {
	config, report, err := ignition.Parse(raw)
	if err == nil && len(report.Entries) > 0 {
		err = errors.New("config has warnings")
	}
	if err != nil {
		return config, fmt.Errorf("%w: %s", err, strings.TrimSpace(report.String()))
	}
	return config, nil
}

func contents(resource types.Resource) []byte {
	if resource.Source == nil {
		return nil
	}
	decoded, err := dataurl.DecodeString(*resource.Source)
	if err != nil {
		return nil
	}
	return decoded.Data
}

const unitsDir = "/etc/systemd/system/"

func filesOf(config types.Config) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range config.Storage.Files {
		files[file.Path] = contents(file.Contents)
	}
	for _, unit := range config.Systemd.Units {
		if unit.Contents != nil && unit.Enabled != nil && *unit.Enabled {
			files[unitsDir+unit.Name] = []byte(*unit.Contents)
		}
		for _, dropIn := range unit.Dropins {
			files[unitsDir+unit.Name+".d/"+dropIn.Name] = []byte(*dropIn.Contents)
		}
	}
	return files
}

// fetchBlob logs the whole URL, signature too, as Ignition does.
func (w *World) fetchBlob(g *Guest, source string, roots []byte) (types.Config, error) {
	u, err := url.Parse(source)
	if err != nil || u.Scheme != "https" {
		return types.Config{}, fmt.Errorf("GET %s: not an https URL", source)
	}
	var raw []byte
	err = w.reachOut(g, u.Host, roots)
	if err == nil {
		raw, err = w.stamp.Blobs.Fetch(u, w.stamp.BootDelay)
	}
	if err != nil {
		return types.Config{}, fmt.Errorf("%w (GET %s)", err, source)
	}
	return parse(raw)
}

func (w *World) fetchFromConfigServer(g *Guest, source string, roots []byte) (_ types.Config, role, cluster string, _ error) {
	fail := func(err error) (types.Config, string, string, error) {
		return types.Config{}, "", "", fmt.Errorf("GET %s: %w", source, err)
	}
	u, err := url.Parse(source)
	if err != nil {
		return fail(err)
	}
	port, _ := strconv.Atoi(u.Port())
	server, err := w.dial(g, u.Hostname(), port)
	if err != nil {
		return fail(err)
	}
	c, role := w.Clusters[server.Cluster], path.Base(u.Path)
	if err := c.configServerCertificate(server).Verify(u.Hostname(), roots, w.stamp.Now()); err != nil {
		return fail(err)
	}
	if port != configServerPort || role != master && (role != worker || server.Role == bootstrap) {
		return fail(errors.New("404 Not Found"))
	}
	config, err := c.render(role)
	if err != nil {
		return fail(err)
	}
	return config, role, c.ID, nil
}
