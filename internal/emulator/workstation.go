package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/installer"
)

// Passphrase opens Pulumi.dev.yaml, whose secrets are all made up.
const Passphrase = "emulator"

// inherited matches the caller's variables that would lead a client past the emulator, or into a real account.
var inherited = []string{
	"ARM_", "AZURE_", "STAMP_", "PULUMI_CONFIG_PASSPHRASE", "PULUMI_ACCESS_TOKEN", "KUBECONFIG=",
	"HTTP_PROXY=", "HTTPS_PROXY=", "ALL_PROXY=", "NO_PROXY=",
}

// Variables returns what a client needs to use the stamp.
func (s *Stamp) Variables() map[string]string {
	proxy := "http://" + s.proxy.outside.Addr().String()
	variables := map[string]string{
		"HTTPS_PROXY": proxy, "https_proxy": proxy, "HTTP_PROXY": proxy, "http_proxy": proxy,
		"NO_PROXY": "127.0.0.1,localhost", "no_proxy": "127.0.0.1,localhost",

		"ARM_SUBSCRIPTION_ID": Subscription,
		"ARM_TENANT_ID":       Tenant,
		"ARM_CLIENT_ID":       ClientID,
		"ARM_CLIENT_SECRET":   s.Principal(ClientID).Secret,
		"STAMP_ARM_ENDPOINT":  s.Endpoint(),
		"STAMP_CA_FILE":       s.CAFile(),
		"STAMP_TUNNEL":        "http://" + s.proxy.inside.Addr().String(),

		installer.ReleaseVariable: cmp.Or(s.options.Release, installer.DefaultRelease),
	}
	if s.options.PublicCA {
		variables["SSL_CERT_FILE"] = s.path("public-ca.pem")
	}
	return variables
}

// Getenv reads Variables.
func (s *Stamp) Getenv(name string) string { return s.Variables()[name] }

// Workstation returns an environment in which Pulumi works against the stamp,
// with a backend and a home of its own. Program is the stamp-emulator binary,
// which is also the stand-in installer, and may have Pulumi beside it.
func (s *Stamp) Workstation(program string) ([]string, error) {
	link := s.path(filepath.Join("bin", installer.Name))
	for _, dir := range []string{"bin", "backend", "pulumi"} {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return nil, err
		}
	}
	if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := s.writeFIPSInstaller(); err != nil {
		return nil, err
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) })
	})
	for name, value := range s.Variables() {
		env = append(env, name+"="+value)
	}
	path := []string{s.path("bin"), os.Getenv("PATH"), filepath.Dir(program)}
	return append(env,
		"PATH="+strings.Join(path, string(os.PathListSeparator)),
		// The backend's metadata files are not written atomically, so a kill can leave the state unreadable.
		"PULUMI_BACKEND_URL=file://"+s.path("backend")+"?metadata=skip",
		"PULUMI_HOME="+s.path("pulumi"),
		"PULUMI_CONFIG_PASSPHRASE="+Passphrase,
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"GOPROXY=off", // Pulumi's Go host lists the modules, even for a program that is already built
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
	), os.Symlink(program, link)
}

// writeFIPSInstaller puts openshift-install-fips beside the stand-in. To that one, this machine is in FIPS mode.
func (s *Stamp) writeFIPSInstaller() error {
	script := fmt.Sprintf("#!/bin/sh\n%s=1 exec \"${0%%/*}/%s\" \"$@\"\n", installer.FIPSVariable, installer.Name)
	return os.WriteFile(s.path(filepath.Join("bin", installer.FIPSName)), []byte(script), 0o700)
}
