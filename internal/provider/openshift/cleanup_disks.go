package openshift

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/provider"
	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/internal/sweep"
)

// warnOfLostDisks speaks for resources that have left the program, which a preview does not ask.
// It goes by what the stamp still has, so that it also warns after a run that ended before their deletion.
func warnOfLostDisks(ctx context.Context, s cleanupStep) (*provider.Change, error) {
	var patterns []string
	for entry := range s.In.Dropped {
		if pattern, isDisk := strings.CutPrefix(entry, schema.EntryDataDisk); isDisk {
			patterns = append(patterns, pattern)
		}
	}
	if len(patterns) == 0 || !s.Declared {
		return nil, nil
	}
	c, err := s.Stamp(ctx)
	if err != nil {
		return nil, err
	}
	disks, err := stamp.List[stamp.Resource](ctx, c, string(c.Group(s.In.ResourceGroup))+"/providers/"+armtype.Disk)
	for _, disk := range disks {
		// The Machine API deletes its own disks, whatever their tags.
		kept := disk.Tags.Get(sweep.KeepTag) != "" && slices.Contains(patterns, disk.Name)
		dropped := slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, disk.Name) // a name holds no bracket
			return matches
		})
		if dropped && !kept {
			s.Warn("workers: the data disk " + disk.Name + " will be deleted, with all that is on it")
		}
	}
	return nil, err
}
