package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/guest"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// tamper changes a PUT on its way to the stamp, as a bug of ours would.
func tamper[R any](pathEnd string, change func(*R)) emulator.Options {
	return emulator.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var resource R
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, pathEnd) && json.Unmarshal(peek(r), &resource) == nil {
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
	}{
		"no api-int record": {
			options: tamper("/A/api-int", func(r *arm.Record) { r.Properties.ARecords = nil }),
			stalls:  "bootstrap",
			want:    []string{"waiting for the masters to join", "lookup api-int.demo.example.test on 168.63.129.16:53: no such host"},
		},
		"no 22623 rule": {
			options: tamper("-internal", func(lb *arm.Balancer) { lb.Properties.Rules = lb.Properties.Rules[:1] }),
			stalls:  "bootstrap",
			want:    []string{"-internal has no rule for port 22623"},
		},
		"a master outside the pool": {
			options: tamper("master-1-nic", func(nic *arm.NIC) { nic.Primary().Pools = nic.Primary().Pools[:2] }),
			stalls:  "bootstrap",
			want:    []string{"master-1 is not behind api-int"},
		},
		"a shim without the CA": {
			options: tamper("-bootstrap", func(vm *arm.VM) {
				data := &vm.Properties.OSProfile.CustomData
				start, end := bytes.Index(*data, []byte(`"security"`)), bytes.Index(*data, []byte(`"version"`))
				*data = append((*data)[:start], (*data)[end:]...)
			}),
			stalls: "bootstrap",
			want:   []string{"waiting for the Kubernetes API", "certificate signed by unknown authority", "sig=[secret]"},
		},
		"an expired SAS": {
			options: emulator.Options{Site: guest.Site{BootDelay: 3 * time.Hour}},
			stalls:  "bootstrap",
			want:    []string{"the SAS has expired", "sig=[secret]"},
		},
		"a missing operator Secret": {
			meddle: "rm manifests/*-openshift-ingress-operator-cloud-credentials.yaml",
			stalls: "cluster",
			want:   []string{`operator ingress is degraded: secret "openshift-ingress-operator/cloud-credentials" not found`},
		},
		"a cluster that does not trust the stamp's CA": {
			meddle: "sed -i.old s/user-ca-bundle// manifests/cluster-proxy-01-config.yaml",
			stalls: "bootstrap",
			want:   []string{"cloud-controller-manager: https://management.east.stamp.test: x509: certificate signed by unknown authority"},
		},
		"a zone that nodes cannot resolve": {
			options: emulator.Options{Site: guest.Site{ZonesHidden: true}},
			stalls:  "bootstrap",
			want:    []string{"no such host", "the zone is not delegated: add NS records for demo.example.test that point at azs-ns01"},
		},
		"a SKU that differs from the cloud config": {
			meddle: `sed -i.old s/standard/basic/g manifests/cloud-provider-config.yaml`,
			stalls: "cluster",
			want:   []string{"PublicIPAndLBSkuDoNotMatch"},
		},
		"a worker with no egress": {
			options: tamper("/loadBalancers/"+infra, func(lb *arm.Balancer) { lb.Properties.Outbound = nil }),
			stalls:  "node",
			want:    []string{"has not registered", "behind a Standard balancer with no outbound path"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := rig.NewStack(t, tc.options, `{workers: [{name: worker, replicas: 1}], timeouts: {`+tc.stalls+`: 2s}}`)
			if tc.meddle != "" {
				s.Edit(meddlingInstaller(t, tc.meddle))
			}
			report := s.Fail("up", "--skip-preview")
			for _, want := range append(tc.want, "after 2s (timeouts."+tc.stalls+")") {
				assert.Contains(t, report, want)
			}
			assert.Subset(t, rig.Names[*arm.VM](s.Stamp), rig.Machines(), "the VMs are kept")
		})
	}
}
