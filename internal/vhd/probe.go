package vhd

import (
	"context"
	"encoding/binary"
)

// Probe fails if Upload would refuse the image from its name, its first bytes or, where those are cheap to read, its last.
func (im Image) Probe(ctx context.Context) error {
	return im.read(ctx, func(src *source, st *stream, first []byte, end bool) error {
		switch {
		case end:
			return CheckFooter(lastBytes(nil, first), int64(len(first)))
		case !st.gzipped:
			if tail := src.tail(); tail != nil {
				return CheckFooter(tail, src.size)
			}
		case src.local && !endsLikeAGzippedVHD(src.tail()):
			// It is almost surely cut off. But a gzip of several members states only the last one's size.
			return im.readToEnd(ctx, st, first)
		}
		return nil
	})
}

// endsLikeAGzippedVHD reads a gzip's last field, the low 32 bits of its inflated size.
func endsLikeAGzippedVHD(tail []byte) bool {
	return len(tail) >= 4 && binary.LittleEndian.Uint32(tail[len(tail)-4:])%mib == FooterSize
}

func (im Image) readToEnd(ctx context.Context, st *stream, first []byte) error {
	size, footer, err := im.scan(st, first, false, func(int64, []byte) error { return ctx.Err() })
	if err != nil {
		return err
	}
	return CheckFooter(footer, size)
}
