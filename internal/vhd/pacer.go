package vhd

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

const (
	// quickWrite is the longest that a write should take. Far below the transport's limits, it
	// also keeps the source read often enough that its server does not drop the download.
	quickWrite = 20 * time.Second
	// A slow link must carry the first allowance in time. A fast one doubles it with each round trip.
	firstAllowance = 2 * maxWrite
	fullAllowance  = parallelWrites * maxWrite
	// stallRounds is how often in a row all that is under way may stall.
	stallRounds = 5
)

// pacer keeps as many bytes under way as the link carries in quickWrite. More would not fill
// it better: they would share it until each write timed out, and was sent again from its start.
type pacer struct {
	// slow is set once the link has proved to be the limit.
	slow atomic.Bool

	mu       sync.Mutex
	hasRoom  sync.Cond
	underWay int
	waiting  int
	// allowance is how many bytes may be under way before a write has to wait. One write always goes.
	allowance int
	// round counts the stalls, taking those of writes that were under way together as one.
	round        int
	stallsInARow int
}

func newPacer() *pacer {
	p := &pacer{allowance: firstAllowance}
	p.hasRoom.L = &p.mu
	return p
}

// send runs a write of this size when the link has room for it, and again if it stalls.
func (p *pacer) send(size int, write func() error) error {
	for {
		round, ok := p.begin(size)
		if !ok {
			return &blobError{error: fmt.Errorf("%d writes in a row got no answer (%w); check the link to the stamp, and run again to carry on",
				stallRounds, transport.ErrStalled)}
		}
		began := time.Now()
		err := write()
		stalled := errors.Is(err, transport.ErrStalled)
		p.end(size, round, time.Since(began), stalled)
		if !stalled {
			return err
		}
	}
}

// begin waits for room, and returns false if the link seems dead. It needs no
// context: a cancellation ends the writes that are under way, which makes room.
func (p *pacer) begin(size int) (round int, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.underWay > 0 && p.underWay >= p.allowance {
		p.waiting++
		p.hasRoom.Wait()
		p.waiting--
	}
	if p.stallsInARow >= stallRounds {
		return 0, false
	}
	p.underWay += size
	return p.round, true
}

func (p *pacer) end(size, round int, took time.Duration, stalled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case stalled:
		p.allowance = 0
		if round == p.round {
			p.round++
			p.stallsInARow++
		}
	case took > quickWrite:
		p.slow.Store(true)
		p.allowance = max(p.allowance-size, 0)
	// An allowance that holds nobody back has proved nothing.
	case p.waiting > 0:
		p.allowance = min(p.allowance+size, fullAllowance)
	}
	if !stalled {
		p.stallsInARow = 0
	}
	p.underWay -= size
	p.hasRoom.Broadcast()
}
