package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// tamper changes the first PUT to a path on its way to the stamp, as a bug of ours would.
func tamper[R any](pathEnd string, change func(*R)) emulator.Options {
	var done atomic.Bool
	return emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var resource R
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, pathEnd) && json.Unmarshal(peek(r), &resource) == nil && !done.Swap(true) {
				change(&resource)
				body, _ := json.Marshal(resource)
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
			next.ServeHTTP(w, r)
		})
	}}
}

// meddlingInstaller runs a shell command in the assets folder, after our edits.
func meddlingInstaller(t *testing.T, command string) string {
	script := "#!/bin/sh\nif [ \"$2\" = ignition-configs ]; then (cd \"$4\" && " + command + ") || exit; fi\nexec openshift-install \"$@\"\n"
	return `cluster: {installer: "` + rig.WriteFile(t, "meddler", script) + `"}`
}

func TestABrokenLinkStallsTheInstallWithItsCause(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		options emulator.Options
		meddle  string
		// stalls is the timeout that runs out.
		stalls string
		want   []string
		// screen is what the screen of a VM, named as in "master-0", must show where no log does.
		vm, screen string
		// refresh says that the error names `up --refresh` as the remedy, which must then finish the install.
		refresh bool
	}{
		"no api-int record": {
			options: tamper("/A/api-int", func(r *arm.Record) { r.Properties.ARecords = nil }),
			stalls:  "bootstrap",
			want:    []string{"waiting for the masters to join", "Cause: the zone demo.example.test holds no address for api-int.demo.example.test"},
			vm:      "master-0",
			screen:  "lookup api-int.demo.example.test on 168.63.129.16:53: no such host",
			refresh: true,
		},
		"no 22623 rule": {
			options: tamper("-internal", func(lb *arm.Balancer) { lb.Properties.Rules = lb.Properties.Rules[:1] }),
			stalls:  "bootstrap",
			want:    []string{"Cause: load balancer " + infra + "-internal has no rule for port 22623"},
			vm:      "master-0",
			screen:  "-internal has no rule for port 22623",
			refresh: true,
		},
		"a master outside the pool": {
			options: tamper("master-1-nic", func(nic *arm.NIC) { nic.Primary().Pools = nic.Primary().Pools[:2] }),
			stalls:  "bootstrap",
			want:    []string{"Cause: " + infra + "-master-1 is not behind api-int"},
			vm:      "bootstrap",
			screen:  "master-1 is not behind api-int",
			refresh: true,
		},
		"a shim without the CA": {
			options: tamper("-bootstrap", func(vm *arm.VM) {
				data := &vm.Properties.OSProfile.CustomData
				start, end := bytes.Index(*data, []byte(`"security"`)), bytes.Index(*data, []byte(`"version"`))
				*data = append((*data)[:start], (*data)[end:]...)
			}),
			stalls: "bootstrap",
			want:   []string{"waiting for the Kubernetes API", "Likely cause: the bootstrap VM has not fetched its config", "add the CA to stamp.caBundle", "Do not share it before then"},
			vm:     "bootstrap",
			screen: "certificate signed by unknown authority",
		},
		"a cluster that does not trust the stamp's CA": {
			meddle: "sed -i.old s/user-ca-bundle// manifests/cluster-proxy-01-config.yaml",
			stalls: "bootstrap",
			want:   []string{"cloud-controller-manager: https://management.east.stamp.test: x509: certificate signed by unknown authority"},
		},
		"a SKU that differs from the cloud config": {
			meddle: `sed -i.old s/standard/basic/g manifests/cloud-provider-config.yaml`,
			stalls: "cluster",
			want:   []string{"PublicIPAndLBSkuDoNotMatch"},
		},
		"a worker with no egress": {
			options: tamper("/loadBalancers/"+infra, func(lb *arm.Balancer) { lb.Properties.Outbound = nil }),
			stalls:  "node",
			want:    []string{"has not registered", "Cause: " + infra + "-worker-0 is behind a Standard balancer with no outbound path"},
			vm:      "worker-0",
			screen:  "behind a Standard balancer with no outbound path",
			refresh: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tc.options.CheckInTimeout = atOnce
			s := rig.NewStack(t, tc.options, `{workers: [{name: worker, replicas: 1}], timeouts: {`+tc.stalls+`: 2s}}`)
			if tc.meddle != "" {
				s.Edit(meddlingInstaller(t, tc.meddle))
			}
			report := s.Fail("up", "--skip-preview")
			for _, want := range append(tc.want, "after 2s (timeouts."+tc.stalls+")") {
				assert.Contains(t, report, want)
			}
			if tc.vm != "" {
				assert.Contains(t, screenOf(s, tc.vm), tc.screen)
				assert.FileExists(t, filepath.Join(diagnosticsFolder(t, report), infra+"-"+tc.vm+".screenshot.bmp"))
			}
			assert.NotContains(t, report, "not delegated", "no other cause is blamed")
			assert.Subset(t, rig.Names[*arm.VM](s.Stamp), rig.Machines(), "the VMs are kept")
			if tc.refresh {
				assert.Contains(t, report, "`pulumi up --refresh`")
				s.Edit(`timeouts: {` + tc.stalls + `: 1m}`)
				s.Up("--refresh")
				s.RequireHealthy("worker-0")
			}
		})
	}
}
