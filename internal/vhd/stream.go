package vhd

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

const gzipMagic = "\x1f\x8b"

// stream is a source, inflated if need be and hashed as it is stored.
type stream struct {
	disk     io.Reader
	gzipped  bool
	stored   *io.PipeReader
	digest   hash.Hash
	consumed atomic.Int64
	finished chan struct{}
}

// newStream reads and hashes ahead on a goroutine of its own, which leaves
// the caller's to inflate: that is the step that nothing can speed up.
func newStream(s *source) (*stream, error) {
	const readAhead = mib
	reader, writer := io.Pipe()
	st := &stream{stored: reader, digest: sha256.New(), finished: make(chan struct{})}
	go func() {
		defer close(st.finished)
		_, err := io.CopyBuffer(writer, io.TeeReader(s, st), make([]byte, readAhead))
		writer.CloseWithError(err)
	}()

	buffered := bufio.NewReaderSize(reader, readAhead)
	st.disk = buffered
	if magic, _ := buffered.Peek(len(gzipMagic)); string(magic) != gzipMagic {
		return st, nil
	}
	inflater, err := gzip.NewReader(buffered)
	if err != nil {
		return st, explain(err)
	}
	st.disk = inflater
	st.gzipped = true
	return st, checkName(inflater.Name)
}

// Write takes the stored bytes as they pass.
func (s *stream) Write(p []byte) (int, error) {
	s.consumed.Add(int64(len(p)))
	return s.digest.Write(p)
}

// fill is io.ReadFull, but keeps the end of the disk apart from a cut-off gzip.
func (s *stream) fill(p []byte) (n int, end bool, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = s.disk.Read(p[n:])
		n += more
	}
	if errors.Is(err, io.EOF) {
		return n, true, nil
	}
	return n, false, explain(err)
}

// sum is valid once fill has reported the end.
func (s *stream) sum() string { return hex.EncodeToString(s.digest.Sum(nil)) }

// stop waits for the reading goroutine, whose context must be cancelled first.
func (s *stream) stop() {
	s.stored.Close()
	<-s.finished
}

func explain(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("is a gzip that is cut off; download it again")
	case corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("is a damaged gzip (%w); download it again", err)
	}
	return err
}
