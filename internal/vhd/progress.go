package vhd

import (
	"fmt"
	"sync"
	"time"
)

// Progress counts the source's stored bytes, the only ones whose total is known in advance.
type Progress struct {
	Read int64
	// Total is -1 if the server does not tell.
	Total   int64
	Elapsed time.Duration
}

func (p Progress) String() string {
	read := float64(p.Read) / mib
	rate := read / max(p.Elapsed.Seconds(), 0.001)
	if p.Total < 0 || p.Read == 0 {
		return fmt.Sprintf("%.0f MiB at %.1f MiB/s", read, rate)
	}
	total := float64(p.Total) / mib
	left := time.Duration((total - read) / rate * float64(time.Second)).Round(time.Second)
	return fmt.Sprintf("%.0f of %.0f MiB at %.1f MiB/s, %s left", read, total, rate, left)
}

// report calls im.Progress every second, and a last time when it is stopped.
func (im Image) report(src *source, st *stream) (stop func()) {
	if im.Progress == nil {
		return func() {}
	}
	start, done := time.Now(), make(chan struct{})
	tell := func() { im.Progress(Progress{Read: st.consumed.Load(), Total: src.size, Elapsed: time.Since(start)}) }
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for tick := time.Tick(time.Second); ; tell() {
			select {
			case <-tick:
			case <-done:
				tell()
				return
			}
		}
	})
	return func() { close(done); reporter.Wait() }
}
