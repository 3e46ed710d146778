package importer

import (
	"errors"
	"strings"
)

// fips translates the words for true and false of YAML 1.1, which the installer reads.
func (c *conversion) fips() {
	value, given := c.take("fips")
	if !given {
		return
	}
	switch strings.ToLower(value) {
	case "y", "yes", "on":
		value = "true"
	case "n", "no", "off":
		value = "false"
	}
	c.set("cluster.fips", value)
}

// image drops a SAS, which is a secret, and which an image on the stamp does not need.
func (c *conversion) image() {
	value, given := c.take(azure + "clusterOSImage")
	if !given {
		return
	}
	blob, _, hadQuery := strings.Cut(value, "?")
	if hadQuery {
		c.Changed = append(c.Changed, "image.blobUrl: is the blob's URL without its query; the blob is read with the deployer's rights")
	}
	c.set("image.blobUrl", blob)
}

// subnets reads the list that 4.21 has, and otherwise the two fields that it replaces.
func (c *conversion) subnets() {
	c.carry("network.existing.masterSubnet", c.subnetField("control-plane", azure+"controlPlaneSubnet"))
	c.carry("network.existing.workerSubnet", c.subnetField("node", azure+"computeSubnet"))
}

// subnetField returns the path that names a role's first subnet.
func (c *conversion) subnetField(role, older string) string {
	for i := 0; ; i++ {
		subnet := index(azure+"subnets", i)
		if c.find(subnet+".name") == nil {
			return older
		}
		if c.is(subnet+".role", role) {
			c.take(subnet + ".role")
			return subnet + ".name"
		}
	}
}

// mirrors leaves out a source without mirrors, which the installer allows, and which does nothing.
func (c *conversion) mirrors() error {
	list := "imageDigestSources"
	if older := "imageContentSources"; c.find(index(older, 0)+".source") != nil {
		if c.find(index(list, 0)+".source") != nil {
			return errors.New("has both imageContentSources and imageDigestSources, which the installer refuses; move all entries to the second")
		}
		list = older
	}
	count := 0
	for i := 0; c.find(index(list, i)+".source") != nil; i++ {
		mirrors := c.list(index(list, i) + ".mirrors")
		if len(mirrors) == 0 {
			continue
		}
		key := index("cluster.mirrors", count)
		count++
		c.carry(key+".source", index(list, i)+".source")
		for j, mirror := range mirrors {
			c.carry(index(key+".mirrors", j), mirror.path)
		}
	}
	return nil
}
