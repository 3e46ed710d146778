package stamp

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/spec"
)

// Size is a VM size, as a stamp lists it.
type Size struct {
	Name             string
	NumberOfCores    int
	MemoryInMB       int
	MaxDataDiskCount int
}

// Sizes lists those that a region offers.
func (c *Client) Sizes(ctx context.Context, region string) ([]Size, error) {
	return List[Size](ctx, c, c.Subscription()+"/providers/Microsoft.Compute/locations/"+region+"/vmSizes")
}

// FindSize ignores letter case, as ARM does.
func FindSize(sizes []Size, name string) (Size, bool) {
	i := slices.IndexFunc(sizes, func(s Size) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		return Size{}, false
	}
	return sizes[i], true
}

// A stamp's list says nothing of premium disks or GPUs, but the name tells.
var (
	premiumName     = regexp.MustCompile(`(?i)^[a-z]+_([a-z]s\d|[a-z]+[\d-]+[a-z]*s)`)
	constrainedName = regexp.MustCompile(`\d-(\d+)`)
	windowsOnlyName = regexp.MustCompile(`(?i)_NV\d+as_v4$`)
)

// severalGPUs lists the sizes with more than one (MicrosoftDocs/azure-stack-docs, user/gpu-vms-about.md).
var severalGPUs = map[string]int{"nc12s_v3": 2, "nc24s_v3": 4, "nc64as_t4_v3": 4, "nc48ads_a100_v4": 2, "nc48ads_l40s_v4": 2}

// UsableCores is less than the listed number in sizes such as DS12-2_v2.
func (s Size) UsableCores() int {
	if match := constrainedName.FindStringSubmatch(s.Name); match != nil {
		cores, _ := strconv.Atoi(match[1])
		return cores
	}
	return s.NumberOfCores
}

// Takes reports whether the size takes a type of disk.
func (s Size) Takes(diskType string) bool {
	return diskType != spec.PremiumDisk || premiumName.MatchString(s.Name)
}

// GPUs counts them. All sizes that have any are of the N series.
func (s Size) GPUs() int {
	_, name, _ := strings.Cut(strings.ToLower(s.Name), "_")
	if !strings.HasPrefix(name, "n") {
		return 0
	}
	return max(1, severalGPUs[name])
}

// WindowsOnly is true of the sizes with a share of an AMD MI25, which takes no other guest.
func (s Size) WindowsOnly() bool { return windowsOnlyName.MatchString(s.Name) }
