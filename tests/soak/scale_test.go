package soak

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/arm"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// usage is a process's CPU time and peak memory, as Linux reports them.
type usage struct {
	engine       bool
	seconds, mib float64
}

func sample(pid int) (u usage, ok bool) {
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), name)) // empty once it has ended
		return string(data)
	}
	_, stat, _ := strings.Cut(read("stat"), ") ")
	_, peak, _ := strings.Cut(read("status"), "VmHWM:")
	var user, system, kib float64
	if fields := strings.Fields(stat); len(fields) > 12 {
		_, err := fmt.Sscan(fields[11]+" "+fields[12]+peak, &user, &system, &kib)
		ok = err == nil
	}
	program, _, _ := strings.Cut(read("cmdline"), "\x00")
	name := filepath.Base(program)
	const ticksPerSecond = 100
	return usage{engine: !strings.HasPrefix(name, "pulumi-resource-") && name != "openshift-azurestack", seconds: (user + system) / ticksPerSecond, mib: kib / 1024}, ok
}

// BenchmarkScale reports what one `up` costs, with the engine's share apart from that of our program and plugins.
func BenchmarkScale(b *testing.B) {
	for _, workers := range []int{3, 30, 300} {
		b.Run(fmt.Sprint(workers, " workers"), func(b *testing.B) {
			roomy := map[string]int{arm.QuotaCores: 9999, arm.QuotaVMs: 700, arm.QuotaNICs: 700, arm.QuotaPremiumDisks: 99999}
			s := rig.NewStack(b, emulator.Options{Profile: arm.Profile{Quotas: roomy}},
				fmt.Sprintf(`{workers: [{name: w, replicas: %d}], stamp: {vmBatch: {pause: 1s}}, timeouts: {node: 30m, cluster: 30m}}`, workers))
			up := s.Command("pulumi", "up", "--skip-preview", "--non-interactive", "--parallel", "64")
			require.NoError(b, up.Start())
			ended, processes := make(chan error), map[int]usage{}
			go func() { ended <- up.Wait() }()
			for running := true; running; {
				select {
				case err := <-ended:
					require.NoError(b, err)
					running = false
				case <-time.After(200 * time.Millisecond):
					for _, pid := range rig.Tree(up.Process.Pid) {
						if u, ok := sample(pid); ok {
							processes[pid] = u
						}
					}
				}
			}
			metrics := map[string]float64{}
			for _, u := range processes {
				who := map[bool]string{true: "engine", false: "our"}[u.engine]
				metrics[who+"-cpu-s"] += u.seconds
				metrics[who+"-MiB"] += u.mib
			}
			for _, r := range s.Requests() {
				if strings.HasPrefix(r.URL, s.Endpoint()) {
					metrics["arm-requests"]++
				}
			}
			for unit, value := range metrics {
				b.ReportMetric(value, unit)
			}
			b.StopTimer()
			require.Len(b, s.ReadyNodes(), 3+workers)
			require.Empty(b, s.WritesDuring(func() { s.Up("--expect-no-changes") }))
		})
	}
}
