package config

import (
	"regexp"
	"strings"
)

// Image says where RHCOS comes from. Empty, it is the installer's own.
type Image struct {
	Source  string `json:"source"`
	SHA256  string `json:"sha256"`
	BlobURL string `json:"blobUrl"`
	// FollowCluster has new VMs boot from the image of the release that the cluster runs.
	FollowCluster bool `json:"followCluster"`
}

var sha256 = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (c *checker) image(image *Image) {
	if image.BlobURL != "" && (image.Source != "" || image.SHA256 != "") {
		c.failf("image.blobUrl", "names a blob that is used as it is; remove it, or image.source and image.sha256")
	}
	c.optionalURL("image.blobUrl", image.BlobURL, "https")
	if strings.Contains(image.Source, "://") {
		c.optionalURL("image.source", image.Source, "https")
	}
	// sha256sum prints the file's name after the sum, and Get-FileHash prints upper case.
	sum, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(image.SHA256), "sha256:"), " ")
	image.SHA256 = sum
	if sum != "" && !sha256.MatchString(sum) {
		c.failf("image.sha256", "is not 64 hexadecimal digits")
	}
}
