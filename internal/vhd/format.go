package vhd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
)

const (
	// FooterSize is the length of the footer that ends a VHD.
	FooterSize = 512
	// maxDisk is the largest disk that a stamp makes.
	maxDisk = 1023 << 30

	mib          = 1 << 20
	footerCookie = "conectix"
	fixedDisk    = 2
	convertHint  = "a stamp takes a fixed-size VHD, such as RHCOS's azurestack artifact"
)

// otherFormats tells what a file is by how it starts.
var otherFormats = []struct{ magic, name string }{
	{magic: footerCookie, name: "a dynamic VHD"}, // only those start with a copy of the footer
	{magic: "vhdxfile", name: "a VHDX"},
	{magic: "QFI\xfb", name: "a qcow2 image"},
	{magic: "KDMV", name: "a VMDK"},
	{magic: "\xfd7zXZ\x00", name: "compressed with xz"},
	{magic: "PK\x03\x04", name: "a zip archive"},
	{magic: gzipMagic + "\x08", name: "compressed twice"},
}

var (
	markup        = regexp.MustCompile(`(?i)^(\x{feff})?\s*<(!doctype|html|head|body|\?xml|!--)`)
	azureArtifact = regexp.MustCompile(`(?i)-azure\.[a-z0-9_]+\.vhd(\.gz)?$`)
)

// ErrAzureArtifact refuses the image for public Azure, which uploads well and then never finds its config.
var ErrAzureArtifact = errors.New("is RHCOS for public Azure, which does not boot on a stamp; use the azurestack artifact")

// checkName refuses an artifact by its file name, since its contents have the same form as the right one's.
func checkName(name string) error {
	if azureArtifact.MatchString(name) {
		return ErrAzureArtifact
	}
	return nil
}

// checkStart refuses other formats from their first bytes, before anything is uploaded.
func checkStart(start []byte) error {
	if len(start) == 0 {
		return errors.New("is empty")
	}
	if markup.Match(start) {
		return errors.New("is an HTML or XML page, probably an error or sign-in page of a server or proxy, and not a disk image")
	}
	for _, format := range otherFormats {
		if bytes.HasPrefix(start, []byte(format.magic)) {
			return fmt.Errorf("is %s; %s", format.name, convertHint)
		}
	}
	return nil
}

// CheckFooter verifies the last FooterSize bytes of a file of this size.
func CheckFooter(footer []byte, size int64) error {
	if len(footer) != FooterSize || !bytes.HasPrefix(footer, []byte(footerCookie)) {
		return errors.New("does not end in a VHD footer, so it is cut off or a raw image; " + convertHint)
	}
	var sum uint32
	for i, b := range footer {
		if i < 64 || i >= 68 {
			sum += uint32(b)
		}
	}
	disk := size - FooterSize
	switch declared := binary.BigEndian.Uint64(footer[48:]); {
	case ^sum != binary.BigEndian.Uint32(footer[64:]):
		return errors.New("has a damaged VHD footer")
	case binary.BigEndian.Uint32(footer[60:]) != fixedDisk:
		return errors.New("is a dynamic VHD; " + convertHint)
	case declared != uint64(disk):
		return fmt.Errorf("holds %d bytes of disk, but its footer says %d", disk, declared)
	case disk == 0 || disk%mib != 0:
		return fmt.Errorf("is a disk of %d bytes, which is not a whole number of MiB; resize it", disk)
	}
	return nil
}
