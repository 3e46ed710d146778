package preflight

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/openshift-azurestack/openshift-azurestack/internal/release"
)

// rhcosName finds the major version in an image's name, as builds have it from RHCOS 9.6 on.
var rhcosName = regexp.MustCompile(`^rhcos-(9|1\d)\.`)

func (s *inspection) checkRelease(_ context.Context, report *Report) error {
	installed := release.Version(s.Release)
	if !installed.Supported() {
		report.Problems.Addf("cluster.installer", "installs OpenShift %s; use the installer of %s or later", installed, release.Oldest().Name)
		return nil
	}
	for _, caution := range installed.Cautions(len(s.Mirrors) > 0) {
		report.Warnings.Addf("cluster.installer", "%s", caution)
	}
	name := rhcosName.FindStringSubmatch(path.Base(s.Image.Source + s.Image.BlobURL))
	if wanted := installed.Minor().RHCOS; name != nil && installed.Known() && name[1] != strconv.Itoa(wanted) {
		report.Warnings.Addf("image", "is RHCOS %s by its name, and OpenShift %s installs from RHCOS %d", name[1], installed.MinorName(), wanted)
	}
	if s.Version != "" {
		s.checkFirstUpdate(installed, release.Version(s.Version), report)
	}
	return nil
}

// checkFirstUpdate is for an update that follows the install in the same run, when there is no cluster to ask yet.
func (s *inspection) checkFirstUpdate(installed, target release.Version, report *Report) {
	if target.Before(installed) {
		report.Problems.Addf("cluster.version", "is %s, but the installer installs %s, and a cluster cannot be downgraded", target, installed)
		return
	}
	if err := installed.CheckStep(target); err != nil {
		report.Problems.Add("cluster.version", err)
		return
	}
	if target.MinorName() == installed.MinorName() {
		return
	}
	for _, caution := range target.Cautions(len(s.Mirrors) > 0) {
		report.Warnings.Addf("cluster.version", "%s", caution)
	}
	if s.ReleaseImage == "" && s.UpdateTerms.Channel == "" {
		report.Problems.Addf("cluster.channel", "is required, since the installer's channel does not offer %s; set it to stable-%[1]s", target.MinorName())
	}
	gates := installed.Minor().Gates
	if len(s.Mirrors) > 0 {
		gates = slices.Concat(gates, installed.Minor().MirrorGates)
	}
	for _, gate := range gates {
		if installed.Known() && !slices.Contains(s.UpdateTerms.Acknowledge, gate) {
			report.Problems.Addf("cluster.acknowledge", "lacks %s, which holds the cluster at %s; add it, or use the installer of %s",
				gate, installed.MinorName(), target.MinorName())
		}
	}
}
