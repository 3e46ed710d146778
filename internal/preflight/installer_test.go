package preflight

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/installer"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/names"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// TestMain lets the test binary be the stand-in installer, which saves building one.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != installer.Name {
		m.Run()
		return
	}
	if err := installer.Run(context.Background(), os.Args[2:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

// useInstaller has the plan name a stand-in that reaches the scene's stamp. Variables are written as NAME=value.
func (s scene) useInstaller(t *testing.T, release string, variables ...string) {
	binary, err := os.Executable()
	require.NoError(t, err)
	variables = append(variables, "HTTPS_PROXY="+s.Getenv("HTTPS_PROXY"), "NO_PROXY=localhost", installer.ReleaseVariable+"="+release)
	s.plan.Release = release
	s.plan.Installer = rig.WriteFile(t, "installer", fmt.Sprintf("#!/bin/sh\n%s exec '%s' %s \"$@\"\n", strings.Join(variables, " "), binary, installer.Name))
}

func TestWhatTheInstallerRefusesIsAProblemUnderOurOwnKey(t *testing.T) {
	withCapability := func(name string) func(scene) {
		return func(s scene) {
			s.plan.Topology.Capabilities = []string{"CloudControllerManager", "CloudCredential", "Ingress", name}
		}
	}
	for _, tc := range []struct {
		arrange               func(scene)
		refusedBy, acceptedBy string
		want                  string
	}{
		{
			arrange:   func(s scene) { s.plan.Topology.FIPS = true },
			refusedBy: "4.21.0",
			want:      `^cluster.fips: the installer of 4.21.0 refuses fips: .*; set cluster.installer to openshift-install-fips, and run this on a Linux host in FIPS mode$`,
		},
		{
			arrange:   withCapability("OperatorLifecycleManagerV1"),
			refusedBy: "4.17.0", acceptedBy: "4.18.0",
			want: `^cluster.capabilities: .* Unsupported value: "OperatorLifecycleManagerV1"`,
		},
		{
			arrange:   withCapability("baremetal"),
			refusedBy: "4.16.0", acceptedBy: "4.17.0",
			want: `^cluster.capabilities: .* MachineAPI`,
		},
		{
			arrange:   func(s scene) { s.useNetwork().WorkerSubnet = "masters" },
			refusedBy: "4.21.0", acceptedBy: "4.19.0",
			want: `^network.existing: .*; name two different subnets`,
		},
		{
			arrange:   func(s scene) { s.useNetwork().WorkerSubnet = "Workers" },
			refusedBy: "4.21.0", acceptedBy: "4.19.0",
			want: `^network.existing: .*"Workers".* spelt exactly as in the VNet`,
		},
		{
			arrange:   func(s scene) { s.plan.Topology.Name = "exchange" },
			refusedBy: "4.22.0", acceptedBy: "4.21.0",
			want: `^cluster.name: .* reserves`,
		},
		{
			arrange:   func(s scene) { s.plan.Topology.MachineCIDR = "0.0.0.0/16" },
			refusedBy: "4.16.0",
			want:      `^network.machineCidr: .* address must be specified`,
		},
	} {
		on := func(release string) Report {
			return check(t, arm.Profile{}, 0, func(s scene) {
				tc.arrange(s)
				s.useInstaller(t, release)
			})
		}
		refused := on(tc.refusedBy)
		require.Len(t, refused.Problems, 1, "%s: %v", tc.want, refused)
		assert.Regexp(t, tc.want, refused.Problems[0].String())
		if tc.acceptedBy != "" {
			accepted := on(tc.acceptedBy)
			assert.Empty(t, accepted.Problems, tc.want)
			assert.NotContains(t, fmt.Sprint(accepted.Warnings), "installer not checked")
		}
	}
}

func TestTheInstallerTakesWhatThePreflightDoes(t *testing.T) {
	report := check(t, arm.Profile{}, 0, func(s scene) {
		s.useInstaller(t, "4.21.0", installer.FIPSVariable+"=1")
		s.plan.Topology.FIPS = true
		s.plan.Topology.Name = "lab." + strings.Repeat("a", 50)
		s.plan.Proxy = spec.Proxy{HTTPSProxy: "http://CORP%5Csvc:pw@proxy.site.test:3128", NoProxy: []string{"site.test.", "2001:db8::1"}}
		s.plan.Mirrors = []spec.Mirror{{Source: "quay.io", Mirrors: goodRepositories}}
	})
	assert.Empty(t, report.Problems)
	assert.NotContains(t, fmt.Sprint(report.Warnings), "installer not checked")
}

func TestTheInstallerIsNotAsked(t *testing.T) {
	for when, tc := range map[string]struct {
		arrange  func(scene)
		problems int
	}{
		"when it is skipped":             {arrange: func(s scene) { s.plan.Skip = []string{"installer"} }},
		"once the cluster is live":       {arrange: scene.goLive},
		"while there are other problems": {arrange: func(s scene) { s.workers().VMSize = "Standard_D8s_v3" }, problems: 1},
	} {
		report := check(t, arm.Profile{}, 0, func(s scene) {
			s.plan.Installer = "/no/such/installer"
			tc.arrange(s)
		})
		assert.Len(t, report.Problems, tc.problems, when)
		assert.NotContains(t, fmt.Sprint(report), "/no/such/installer", when)
	}
}

func TestAnInstallerWithoutAVerdictIsAWarning(t *testing.T) {
	report := check(t, arm.Profile{Absent: []string{"/skus"}}, 0, func(s scene) { s.useInstaller(t, "4.21.0") })
	assert.Empty(t, report.Problems)
	assert.Contains(t, fmt.Sprint(report.Warnings), "installer not checked: `openshift-install create install-config` failed")
}

// publishing has the stamp's metadata say one thing in place of another.
func publishing(t *testing.T, old, replacement string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/metadata/endpoints" {
				next.ServeHTTP(w, r)
				return
			}
			recorded := httptest.NewRecorder()
			next.ServeHTTP(recorded, r)
			document := bytes.ReplaceAll(recorded.Body.Bytes(), []byte(old), []byte(replacement))
			assert.NoError(t, json.NewEncoder(w).Encode(json.RawMessage(document)))
		})
	}
}

func TestAnOverrideIsRefusedExactlyWhenTheInstallerCannotDoWithoutIt(t *testing.T) {
	right := rig.Start(t, emulator.Options{}).Client().Endpoints
	for name, tc := range map[string]struct {
		published, instead string
		want               string
	}{
		"the metadata is right":      {published: right.Audience, instead: right.Audience},
		"its audience is wrong":      {published: right.Audience, instead: "https://wrong.stamp.test", want: "AADSTS500011"},
		"its sign-in host is absent": {published: right.Login, instead: "https://gone.east.stamp.test/adfs", want: "cannot reach https://gone.east.stamp.test/adfs"},
	} {
		t.Run(name, func(t *testing.T) {
			s := scene{Stamp: rig.Start(t, emulator.Options{Middleware: publishing(t, tc.published, tc.instead)}), plan: new(healthyPlan())}
			s.SeedZone("dns", "example.test")
			s.useInstaller(t, "4.21.0")
			config := s.Config()
			config.Endpoints = spec.Endpoints{Login: right.Login, Audience: right.Audience}
			client, err := stamp.Connect(t.Context(), config, s.Getenv)
			require.NoError(t, err)

			report := Run(t.Context(), client, *s.plan)
			installerErr := (&inspection{Preflight: *s.plan, client: client}).askInstaller(t.Context(), &Report{})
			if tc.want == "" {
				assert.Empty(t, report.Problems)
				assert.NoError(t, installerErr)
				return
			}
			require.Error(t, installerErr)
			require.Len(t, report.Problems, 1)
			assert.Equal(t, "stamp.endpoints", report.Problems[0].Path)
			assert.Contains(t, report.Problems[0].Message, tc.want)
		})
	}
}

func TestOnlyItsOwnInstallerJudgesAnInstallThatHasVMs(t *testing.T) {
	s := scene{Stamp: rig.Start(t, emulator.Options{}), plan: new(healthyPlan())}
	s.plan.Topology.Name = "exchange"
	s.useInstaller(t, "4.22.0")
	vm := stamp.Resource{Type: armtype.VM, Tags: stamp.Tags{names.OwnerTag: "us"}}
	for begunWith, problems := range map[string]int{"4.22.0": 1, "4.21.0": 0} {
		s.plan.Release = begunWith
		var report Report
		require.NoError(t, (&inspection{Preflight: *s.plan, client: s.Client(), resources: []stamp.Resource{vm}}).askInstaller(t.Context(), &report))
		assert.Len(t, report.Problems, problems, begunWith)
	}
}
