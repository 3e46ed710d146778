package preflight

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/problem"
	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

var firstNumber = regexp.MustCompile(`\d+`)

// minimum is OpenShift's, for a role.
type minimum struct{ cores, gib int }

func (m minimum) metBy(size stamp.Size) bool {
	return size.UsableCores() >= m.cores && size.MemoryInMB >= m.gib<<10
}

func (s *inspection) checkSizes(_ context.Context, report *Report) error {
	sizes, err := s.sizes()
	if err != nil {
		return err
	}
	if len(sizes) == 0 {
		return errors.New("the stamp lists no VM size")
	}
	for i, p := range s.pools() {
		least := minimum{cores: 2, gib: 8}
		if i == 0 {
			least = minimum{cores: 4, gib: 16}
		}
		size, found := stamp.FindSize(sizes, p.VMSize)
		if !found {
			// In the newer series, the number in the name counts the cores.
			size.NumberOfCores, _ = strconv.Atoi(firstNumber.FindString(p.VMSize))
		}
		path, nearest := p.path+".vmSize", nearestSizes(sizes, p.Pool, least, size.NumberOfCores)
		switch {
		case (stamp.Size{Name: p.VMSize}).WindowsOnly():
			s.refuseWindowsOnly(p, nearest, report)
		case !found:
			report.Problems.Addf(path, "this stamp has no %q; %s", p.VMSize, nearest)
		case !least.metBy(size):
			report.Problems.Addf(path, "%s has %d cores and %g GiB, under OpenShift's minimum of %d and %d; %s",
				p.VMSize, size.UsableCores(), float64(size.MemoryInMB)/1024, least.cores, least.gib, nearest)
		case !size.Takes(p.DiskType):
			report.Problems.Addf(path, "%s takes no %s disk; %s", p.VMSize, p.DiskType, nearest)
		default:
			s.checkDataDisks(p, size, report)
		}
	}
	return nil
}

// refuseWindowsOnly only warns of a pool that an earlier version of this program has given that size.
func (s *inspection) refuseWindowsOnly(p pool, nearest string, report *Report) {
	machines, _ := s.machines() // the quota's check reports the error
	list := &report.Problems
	if slices.ContainsFunc(machines, func(vm spec.Pool) bool { return s.isIn(p.Pool, vm.Name) && strings.EqualFold(vm.VMSize, p.VMSize) }) {
		list = &report.Warnings
	}
	list.Addf(p.path+".vmSize", "%s has a GPU that only Windows can use; %s", p.VMSize, nearest)
}

func (s *inspection) checkDataDisks(p pool, size stamp.Size, report *Report) {
	disks, path := s.DataDisks[p.Name], p.path+".dataDisks"
	switch most := size.MaxDataDiskCount; {
	case len(disks) == 0:
	case most > 0 && len(disks) > most:
		report.Problems.Addf(path, "has %d disks, and %s takes %d", len(disks), size.Name, most)
	case slices.ContainsFunc(disks, func(disk spec.DataDisk) bool { return !size.Takes(disk.Type) }):
		report.Problems.Addf(path, "%s takes no %s disk; set the type to %s, or choose another size", size.Name, spec.PremiumDisk, spec.StandardDisk)
	case p.MachineAPI && !s.live && !release.Version(s.Release).AtLeast("4.17"):
		report.Problems.Addf(path, "the Machine API of %s leaves them out on a stamp; use managedBy: pulumi, or 4.17 or later", s.Release)
	case len(disks) == most:
		report.Warnings.Addf(path, "takes all %d disks of %s, so no persistent volume can be attached to these nodes", most, size.Name)
	}
}

// nearestSizes suggests sizes that would do: by cores first, then by spelling. It suggests a GPU only in place of one.
func nearestSizes(sizes []stamp.Size, p spec.Pool, least minimum, cores int) string {
	distance := map[string]int{}
	wantsGPU := stamp.Size{Name: p.VMSize}.GPUs() > 0
	var suitable []string
	for _, size := range sizes {
		alike := size.GPUs() > 0 == wantsGPU && !size.WindowsOnly()
		if alike && least.metBy(size) && size.Takes(p.DiskType) && size.UsableCores() == size.NumberOfCores {
			suitable = append(suitable, size.Name)
			distance[size.Name] = max(size.NumberOfCores-cores, cores-size.NumberOfCores)
		}
	}
	if len(suitable) == 0 {
		return "no size here would do"
	}
	suitable = problem.Nearest(p.VMSize, suitable, len(suitable))
	slices.SortStableFunc(suitable, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return "the nearest are " + strings.Join(suitable[:min(3, len(suitable))], ", ")
}
