package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"
	"github.com/klauspost/compress/gzip"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator/rhcos"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	// dataShare is RHCOS's: about 2.5 GiB of 16.
	dataShare = 2.5 / 16
)

// realData returns the Go toolchain's own programs and sources, which compress about as an OS does.
func realData(ctx context.Context) ([]byte, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	var data []byte
	err = filepath.WalkDir(strings.TrimSpace(string(root))+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		contents, err := os.ReadFile(path)
		data = append(data, contents...)
		return err
	})
	return data, err
}

// generate writes a gzipped VHD whose data lies in extents of 4 KiB to 8 MiB, mostly short.
func generate(path string, size int64, data []byte) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, mib)
	disk := gzip.NewWriter(buffered)
	defer func() { err = errors.Join(err, disk.Close(), buffered.Flush(), file.Close()) }()

	random, zeros := rand.New(rand.NewPCG(1, 1)), make([]byte, mib)
	var offset, stored int64
	put := func(p []byte) {
		if err == nil {
			var n int
			n, err = disk.Write(p[:min(int64(len(p)), size-offset)])
			offset += int64(n)
		}
	}
	for offset < size && err == nil {
		length := 4 * kib << random.IntN(12)
		start := random.IntN(len(data) - length)
		put(data[start : start+length])
		stored += int64(length)
		// The gap that keeps the share, but only now and then, so that extents come in clusters.
		gap := int64(random.IntN(16)) * 4 * kib
		if random.IntN(2) == 0 {
			gap = (int64(float64(stored)/dataShare) - offset) &^ (4*kib - 1)
		}
		for ; gap > 0; gap -= mib {
			put(zeros[:min(gap, mib)])
		}
	}
	if err == nil {
		_, err = disk.Write(rhcos.Footer(size))
	}
	return err
}

// verify compares a blob with the image, byte for byte.
func verify(ctx context.Context, blob *pageblob.Client, image string) error {
	file, err := os.Open(image)
	if err != nil {
		return err
	}
	defer file.Close()
	disk, err := gzip.NewReader(bufio.NewReaderSize(file, mib))
	if err != nil {
		return err
	}
	download, err := blob.DownloadStream(ctx, nil)
	if err != nil {
		return err
	}
	defer download.Body.Close()
	want, got := make([]byte, mib), make([]byte, mib)
	for offset := 0; ; offset += mib {
		n, wantErr := io.ReadFull(disk, want)
		m, _ := io.ReadFull(download.Body, got) // a failure shows as a difference
		if !bytes.Equal(want[:n], got[:m]) {
			return fmt.Errorf("%s differs from the image in the MiB at byte %d", blob.URL(), offset)
		}
		if wantErr != nil {
			return nil // both have ended
		}
	}
}
