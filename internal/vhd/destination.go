package vhd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"

	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// Metadata keys of the blob.
const (
	// sourceKey fingerprints the source that the blob's pages came from.
	sourceKey = "azurestacksource"
	// completeKey holds the source's SHA-256, and is set last.
	completeKey = "azurestackcomplete"
)

// growth is how far the blob grows at a time. A gzip does not tell its size,
// and a blob made at the largest size could count against the quota in full.
const growth = 1 << 30

// Mark is what a blob's properties say of it.
type Mark struct {
	Exists   bool
	PageBlob bool
	Size     int64
	// SHA256 is that of the source, and empty unless the upload was completed.
	SHA256 string
	source string
}

// Unfinished reports whether an upload of ours began and did not end.
func (m Mark) Unfinished() bool { return m.source != "" && m.SHA256 == "" }

// ReadMark inspects a blob that may not exist.
func ReadMark(ctx context.Context, client *pageblob.Client) (Mark, error) {
	properties, err := client.GetProperties(ctx, nil)
	err = stamp.BlobError("reading", client.URL(), err)
	if stamp.IsNotFound(err) {
		return Mark{}, nil
	} else if err != nil {
		return Mark{}, err
	}
	mark := Mark{Exists: true, PageBlob: value(properties.BlobType) == blob.BlobTypePageBlob, Size: value(properties.ContentLength)}
	for key, v := range properties.Metadata {
		switch strings.ToLower(key) {
		case sourceKey:
			mark.source = value(v)
		case completeKey:
			mark.SHA256 = value(v)
		}
	}
	return mark, nil
}

func value[T any](pointer *T) T { return *cmp.Or(pointer, new(T)) }

// span is the bytes from start up to, but without, end.
type span struct{ start, end int64 }

// destination is the page blob being written.
type destination struct {
	client *pageblob.Client
	source string
	size   int64
	// written is what an earlier run from the same source left, sorted and merged.
	written []span
	pacer   *pacer
}

func fingerprint(version string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(version))) }

// prepare takes over an unfinished blob from the same source, and empties any other.
func prepare(ctx context.Context, client *pageblob.Client, mark Mark, version string) (*destination, error) {
	d := &destination{client: client, source: fingerprint(version), pacer: newPacer()}
	if version != "" && mark.source == d.source {
		d.size = mark.Size
		return d, d.loadWritten(ctx)
	}
	d.size = mib
	_, err := client.Create(ctx, d.size, &pageblob.CreateOptions{Metadata: map[string]*string{sourceKey: &d.source}})
	return d, d.wrap("creating", err)
}

func (d *destination) loadWritten(ctx context.Context) error {
	var spans []span
	for pager := d.client.NewGetPageRangesPager(nil); pager.More(); {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return d.wrap("listing the pages of", err)
		}
		for _, r := range page.PageRange {
			spans = append(spans, span{start: value(r.Start), end: value(r.End) + 1})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		if last := len(d.written) - 1; last >= 0 && s.start <= d.written[last].end {
			d.written[last].end = max(d.written[last].end, s.end)
		} else {
			d.written = append(d.written, s)
		}
	}
	return nil
}

func (d *destination) makeRoom(ctx context.Context, end int64) error {
	if end <= d.size {
		return nil
	}
	return d.resize(ctx, (end+growth-1)/growth*growth)
}

func (d *destination) resize(ctx context.Context, size int64) error {
	_, err := d.client.Resize(ctx, size, nil)
	d.size = size
	return d.wrap("resizing", err)
}

// writeMissing skips a run that an earlier upload wrote. Put Page is atomic, so such a run is whole.
func (d *destination) writeMissing(ctx context.Context, offset int64, data []byte) error {
	i, _ := slices.BinarySearchFunc(d.written, offset+1, func(s span, end int64) int { return cmp.Compare(s.end, end) })
	if i < len(d.written) && d.written[i].start <= offset && offset+int64(len(data)) <= d.written[i].end {
		return nil
	}
	return d.pacer.send(len(data), func() error {
		_, err := d.client.UploadPages(stamp.ReportStalls(ctx), streaming.NopCloser(bytes.NewReader(data)),
			blob.HTTPRange{Offset: offset, Count: int64(len(data))}, nil)
		return d.wrap("writing to", err)
	})
}

// complete gives the blob its true size, its footer and, last, its mark.
func (d *destination) complete(ctx context.Context, size int64, footer []byte, sum string) error {
	if err := d.resize(ctx, size); err != nil {
		return err
	}
	if err := d.writeMissing(ctx, size-FooterSize, footer); err != nil {
		return err
	}
	_, err := d.client.SetMetadata(ctx, map[string]*string{sourceKey: &d.source, completeKey: &sum}, nil)
	return d.wrap("marking", err)
}

func (d *destination) wrap(action string, err error) error {
	if err == nil {
		return nil
	}
	return &blobError{error: stamp.BlobError(action, d.client.URL(), err)}
}

// blobError is a fault of the stamp's, and not of the source.
type blobError struct{ error }

func (e *blobError) Unwrap() error { return e.error }
