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
	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

type vmSize struct {
	Name          string
	NumberOfCores int
	MemoryInMB    int
}

var (
	// A stamp's list has no flag for premium disks, but the name tells: DS4_v2, F8s_v2.
	premiumName     = regexp.MustCompile(`(?i)^[a-z]+_([a-z]s\d|[a-z]+[\d-]+[a-z]*s)`)
	constrainedName = regexp.MustCompile(`\d-(\d+)`)
	firstNumber     = regexp.MustCompile(`\d+`)
)

// usableCores is less than the listed number in sizes such as DS12-2_v2.
func (v vmSize) usableCores() int {
	if match := constrainedName.FindStringSubmatch(v.Name); match != nil {
		cores, _ := strconv.Atoi(match[1])
		return cores
	}
	return v.NumberOfCores
}

func (v vmSize) takes(diskType string) bool {
	return diskType != spec.PremiumDisk || premiumName.MatchString(v.Name)
}

// minimum is OpenShift's, for a role.
type minimum struct{ cores, gib int }

func (m minimum) metBy(v vmSize) bool { return v.usableCores() >= m.cores && v.MemoryInMB >= m.gib<<10 }

func findSize(sizes []vmSize, name string) (vmSize, bool) {
	i := slices.IndexFunc(sizes, func(v vmSize) bool { return strings.EqualFold(v.Name, name) })
	if i < 0 {
		return vmSize{}, false
	}
	return sizes[i], true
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
		size, found := findSize(sizes, p.VMSize)
		if !found {
			// In the newer series, the number in the name counts the cores.
			size.NumberOfCores, _ = strconv.Atoi(firstNumber.FindString(p.VMSize))
		}
		path, nearest := p.path+".vmSize", nearestSizes(sizes, p.Pool, least, size.NumberOfCores)
		switch {
		case !found:
			report.Problems.Addf(path, "this stamp has no %q; %s", p.VMSize, nearest)
		case !least.metBy(size):
			report.Problems.Addf(path, "%s has %d cores and %g GiB, under OpenShift's minimum of %d and %d; %s",
				p.VMSize, size.usableCores(), float64(size.MemoryInMB)/1024, least.cores, least.gib, nearest)
		case !size.takes(p.DiskType):
			report.Problems.Addf(path, "%s takes no %s disk; %s", p.VMSize, p.DiskType, nearest)
		}
	}
	return nil
}

// nearestSizes suggests sizes that would do: by cores first, then by spelling.
func nearestSizes(sizes []vmSize, p spec.Pool, least minimum, cores int) string {
	distance := map[string]int{}
	var suitable []string
	for _, size := range sizes {
		if least.metBy(size) && size.takes(p.DiskType) && size.usableCores() == size.NumberOfCores {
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
