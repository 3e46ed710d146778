// Package vhd puts a disk image on a stamp in one streaming pass: read,
// checksum, inflate, drop zero pages, upload. It writes no file.
package vhd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
)

// window is how much is inflated at a time: little enough to stay in the CPU's cache for the scan.
const window = 256 << 10

// Image is a fixed-size VHD, perhaps gzipped.
type Image struct {
	// Location is an https URL or a path.
	Location string
	// SHA256, if set, is that of the file as it is stored.
	SHA256 string
	Client *http.Client
	// Progress, if set, is called about once a second.
	Progress func(Progress)

	limit int64 // replaces maxDisk, to test it in less than 1023 GiB
}

// Upload writes the image to a page blob, and marks that complete once the
// checksum and footer have passed. It carries on where an earlier Upload from
// the same source stopped.
func (im Image) Upload(ctx context.Context, client *pageblob.Client) error {
	mark, err := ReadMark(ctx, client)
	if err != nil || mark.SHA256 != "" && mark.SHA256 == im.SHA256 {
		return err
	}
	return im.read(ctx, func(src *source, st *stream, first []byte, end bool) error {
		if mark.SHA256 != "" && im.SHA256 == "" && src.version != "" && mark.source == fingerprint(src.version) {
			return nil
		}
		blob, err := prepare(ctx, client, mark, src.version)
		if err != nil {
			return err
		}
		defer im.report(src, st)()
		size, footer, err := im.copyPages(ctx, blob, st, first, end)
		if err != nil {
			return err
		}
		if sum := st.sum(); im.SHA256 != "" && sum != im.SHA256 {
			// These pages may be wrong in a way that the source's version does not show.
			_, err := client.Delete(ctx, nil)
			return errors.Join(fmt.Errorf("has the SHA-256 %s, not %s; image.sha256 is the sum of the file as it is stored, before gunzip",
				sum, im.SHA256), blob.wrap("deleting", err))
		}
		if err := CheckFooter(footer, size); err != nil {
			return err
		}
		return blob.complete(ctx, size, footer, st.sum())
	})
}

// read opens the image, checks how it starts, and hands it to use with its first window.
func (im Image) read(ctx context.Context, use func(src *source, st *stream, first []byte, end bool) error) (err error) {
	defer func() {
		if _, stamps := errors.AsType[*blobError](err); err != nil && !stamps {
			err = fmt.Errorf("%s %w", redact.URL(im.Location), err)
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	src, err := open(ctx, im.Client, im.Location)
	if err != nil {
		return err
	}
	defer src.Close()
	st, err := newStream(src)
	defer func() { cancel(); st.stop() }()
	if err != nil {
		return err
	}
	first := make([]byte, window)
	n, end, err := st.fill(first)
	if err == nil {
		err = checkStart(first[:n])
	}
	if err != nil {
		return err
	}
	return use(src, st, first[:n], end)
}

// copyPages sends every whole page, and returns the file's size and last bytes.
func (im Image) copyPages(ctx context.Context, blob *destination, st *stream, first []byte, end bool) (size int64, footer []byte, err error) {
	pages := newPageWriter(ctx, blob)
	size, footer, err = im.scan(st, first, end, pages.add)
	if err == nil {
		err = pages.flush()
	}
	return size, footer, cmp.Or(pages.wait(), err)
}

// scan hands on the whole pages of each window, from the first that read gave, and returns the file's size and last bytes.
func (im Image) scan(st *stream, data []byte, end bool, use func(offset int64, pages []byte) error) (size int64, footer []byte, err error) {
	for {
		if size+int64(len(data)) > cmp.Or(im.limit, maxDisk)+FooterSize {
			return 0, nil, errors.New("inflates past 1023 GiB, the largest disk that a stamp makes")
		}
		if err := use(size, data[:len(data)/pageSize*pageSize]); err != nil {
			return 0, nil, err
		}
		size += int64(len(data))
		footer = lastBytes(footer, data)
		if end {
			return size, footer, nil
		}
		var n int
		n, end, err = st.fill(data[:window])
		if err != nil {
			return 0, nil, err
		}
		data = data[:n]
	}
}

// lastBytes returns the last FooterSize bytes of earlier followed by more.
func lastBytes(earlier, more []byte) []byte {
	earlier = append(earlier, more[max(0, len(more)-FooterSize):]...)
	return earlier[max(0, len(earlier)-FooterSize):]
}
