package guest

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/release"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
)

const bootImages = mco + "/coreos-bootimages"

// publishStream keeps the release's CoreOS stream in the cluster. From 5.0 there is also one for each major version
// of RHEL (openshift/installer, hack/build-coreos-manifest.go). Nothing uses them on a stamp.
func (c controllers) publishStream() {
	if c.Objects[objectKey("machineconfigurations", "cluster")] == nil {
		c.save("machineconfigurations", "cluster", named{})
	}
	if c.Streamed == c.Release {
		return
	}
	c.Streamed = c.Release
	data := map[string]string{"releaseVersion": c.Release, "stream": rhcos.Stream(release.Of(c.Release).RHCOS)}
	if release.AtLeast(c.Release, "5.0") {
		data["streams"] = fmt.Sprintf(`{"rhel-9": %s, "rhel-10": %s}`, rhcos.Stream(release.Of("4.22").RHCOS), data["stream"])
	}
	c.save("configmaps", bootImages, corev1.ConfigMap{Data: data})
}
