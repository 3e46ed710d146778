package config

import (
	"regexp"
	"strings"
)

var (
	releaseName  = regexp.MustCompile(`^\d+\.\d+\.\d+(-[a-z]+\.\d+)?$`)
	releaseImage = regexp.MustCompile(`^\S+@sha256:[0-9a-f]{64}$`)
)

func (c *checker) release(cl *Cluster) {
	if cl.Version = strings.TrimPrefix(cl.Version, "v"); cl.Version != "" && !releaseName.MatchString(cl.Version) {
		c.failf("cluster.version", "is %.80q; give a whole version, such as 4.19.12", cl.Version)
	}
	switch {
	case cl.ReleaseImage == "":
	case !releaseImage.MatchString(cl.ReleaseImage):
		c.failf("cluster.releaseImage", "does not end in @sha256:<digest>, without which the cluster can neither verify nor mirror it")
	case cl.Version == "":
		c.failf("cluster.version", "is required with cluster.releaseImage, so that a downgrade can be refused")
	}
}
