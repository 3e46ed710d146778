package rhcos

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"
	"text/template"
)

// Image is the boot image of one stream of RHCOS.
type Image struct {
	// Mark is what tells it from the others. It is empty for the one at Path.
	Mark string
}

// build completes a stream's name, such as 9.8, to that of a build.
const build = ".20260101-0"

// Of returns a stream's image.
func Of(stream string) Image {
	if stream == "9.6" {
		return Image{}
	}
	return Image{Mark: stream}
}

// At returns the image that a path serves.
func At(path string) Image {
	stream, marked := strings.CutSuffix(strings.TrimPrefix(path, "/rhcos-"), build+artifact)
	if !marked {
		return Image{}
	}
	return Of(stream)
}

// Path returns where the image is served.
func (i Image) Path() string {
	if i.Mark == "" {
		return Path
	}
	return "/rhcos-" + i.Mark + build + artifact
}

// VHD returns the image as it is uploaded.
func (i Image) VHD() []byte {
	disk := bytes.Clone(VHD())
	copy(disk, i.Mark)
	return disk
}

// Gzipped returns the image as it is served.
func (i Image) Gzipped() []byte {
	if i.Mark == "" {
		return Gzipped()
	}
	return compress(i.VHD())
}

// Artifact is an image as a CoreOS stream describes it.
type Artifact struct {
	Release, Location, SHA256, Uncompressed, AzureSHA256 string
}

// ArtifactOf describes a stream's image.
func ArtifactOf(stream string) Artifact {
	image := Of(stream)
	return Artifact{
		Release:      stream + build,
		Location:     "https://" + Host + image.Path(),
		SHA256:       fmt.Sprintf("%x", sha256.Sum256(image.Gzipped())),
		Uncompressed: fmt.Sprintf("%x", sha256.Sum256(image.VHD())),
		AzureSHA256:  AzureSHA256,
	}
}

// AzureSHA256 is the checksum of the image for public Azure, which is not served.
var AzureSHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte("azure")))

//go:embed stream.json
var streamTemplate string

// Stream returns the document that an installer prints, and that a cluster keeps.
func Stream(name string) string {
	var document strings.Builder
	_ = template.Must(template.New("").Parse(streamTemplate)).Execute(&document, ArtifactOf(name)) // it names only fields that exist
	return document.String()
}
