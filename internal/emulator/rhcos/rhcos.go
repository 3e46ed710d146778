// Package rhcos generates the small fixed-size VHD that stands in for RHCOS.
package rhcos

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"sync"
)

// Where the emulator serves the image.
const (
	Host = "mirror.rhcos.test"
	Path = "/rhcos-9.6.0-azurestack.x86_64.vhd.gz"
	// RedHatHost is the one in a real installer's stream. The image there has the emulator's checksum, not the stream's.
	RedHatHost = "rhcos.mirror.openshift.com"
)

const artifact = "-azurestack.x86_64.vhd.gz"

// Serves reports whether a path names the image of any stream.
func Serves(path string) bool { return strings.HasSuffix(path, artifact) }

// BootSignature ends the first sector of a bootable disk.
const BootSignature = "\x55\xaa"

// VHD returns the image. It is the same in every process, so its checksum is too.
var VHD = sync.OnceValue(func() []byte {
	const size, extent = 8 << 20, 48 << 10
	disk := make([]byte, size)
	random := rand.NewChaCha8([32]byte{})
	for _, offset := range []int{0, 1 << 20, 1<<20 + 100<<10, size - extent} {
		_, _ = random.Read(disk[offset : offset+extent]) // never fails
	}
	copy(disk[510:], BootSignature)
	return append(disk, Footer(size)...)
})

// Gzipped returns the image as the installer's stream offers it.
var Gzipped = sync.OnceValue(func() []byte { return compress(VHD()) })

func compress(disk []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write(disk) // a buffer takes it all
	_ = writer.Close()
	return compressed.Bytes()
}

// Footer returns the footer of a fixed-size VHD.
func Footer(diskSize int64) []byte {
	footer := make([]byte, 512)
	copy(footer, "conectix")
	binary.BigEndian.PutUint32(footer[8:], 2)           // features: reserved bit
	binary.BigEndian.PutUint32(footer[12:], 1<<16)      // format 1.0
	binary.BigEndian.PutUint64(footer[16:], ^uint64(0)) // no dynamic header
	binary.BigEndian.PutUint64(footer[40:], uint64(diskSize))
	binary.BigEndian.PutUint64(footer[48:], uint64(diskSize))
	binary.BigEndian.PutUint32(footer[60:], 2) // fixed
	return Seal(footer)
}

// Seal sets a footer's checksum.
func Seal(footer []byte) []byte {
	clear(footer[64:68])
	var sum uint32
	for _, b := range footer {
		sum += uint32(b)
	}
	binary.BigEndian.PutUint32(footer[64:], ^sum)
	return footer
}
