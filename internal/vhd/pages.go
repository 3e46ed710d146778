package vhd

import (
	"bytes"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

const (
	// pageSize is a stamp's, eight times public Azure's.
	pageSize = 4 << 10
	// maxWrite is the most that one Put Page takes.
	maxWrite = 4 * mib
	// maxGap is how many zeros cost less to send than a request of their own.
	maxGap = 256 << 10
	// parallelWrites hides the latency of a link to a distant site. It bounds memory too. The pacer may allow fewer.
	parallelWrites = 24
	collectEvery   = 64
)

var zeroPage [pageSize]byte

// pageWriter gathers a disk's non-zero pages into runs, and sends those in parallel.
type pageWriter struct {
	ctx    context.Context
	blob   *destination
	writes *errgroup.Group
	// spare holds one buffer, or nil for one yet to be made, per write that may be under way.
	spare chan []byte

	run   []byte
	start int64
	sent  int
}

func newPageWriter(ctx context.Context, blob *destination) *pageWriter {
	w := &pageWriter{blob: blob, spare: make(chan []byte, parallelWrites)}
	w.writes, w.ctx = errgroup.WithContext(ctx)
	for range parallelWrites {
		w.spare <- nil
	}
	return w
}

// add takes whole pages, in the disk's order.
func (w *pageWriter) add(offset int64, pages []byte) error {
	for ; len(pages) > 0; pages, offset = pages[pageSize:], offset+pageSize {
		page := pages[:pageSize]
		if bytes.Equal(page, zeroPage[:]) {
			continue
		}
		position := offset - w.start
		if w.run == nil || position-int64(len(w.run)) > w.widestGap() || position+pageSize > maxWrite {
			if err := w.flush(); err != nil {
				return err
			}
			w.run = <-w.spare
			if w.run == nil {
				w.run = make([]byte, 0, maxWrite)
			}
			w.start, position = offset, 0
		}
		clear(w.run[len(w.run):position])
		w.run = append(w.run[:position], page...)
	}
	return context.Cause(w.ctx)
}

// widestGap is zero on a slow link, where even one page of zeros costs more than a request's headers.
func (w *pageWriter) widestGap() int64 {
	if w.blob.pacer.slow.Load() {
		return 0
	}
	return maxGap
}

func (w *pageWriter) flush() error {
	run, start := w.run, w.start
	w.run = nil
	if run == nil {
		return nil
	}
	if err := w.blob.makeRoom(w.ctx, start+int64(len(run))); err != nil {
		return err
	}
	// The buffers make the heap large, so the collector would let as much garbage again pile up beside them.
	w.sent++
	if w.sent%collectEvery == 0 {
		runtime.GC()
	}
	w.writes.Go(func() error {
		defer func() { w.spare <- run[:0] }()
		return w.blob.writeMissing(w.ctx, start, run)
	})
	return nil
}

// wait returns once no write is under way.
func (w *pageWriter) wait() error { return w.writes.Wait() }
