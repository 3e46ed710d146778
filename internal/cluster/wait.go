package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	shortestPause = 100 * time.Millisecond
	longestPause  = 10 * time.Second
)

// Wait is a time limit shared by a few named steps.
type Wait struct {
	// Setting is the config key that sets Timeout.
	Setting string
	Timeout time.Duration
	// Status shows a line that replaces the last.
	Status func(string)
	// Warn shows one that stays.
	Warn func(string)

	started time.Time
}

// Stall says what did not happen in time.
type Stall struct {
	Goal    string
	Setting string
	Timeout time.Duration
	// Last is the last thing that stood in the way.
	Last error
}

func (s *Stall) Error() string {
	return fmt.Sprintf("gave up waiting for %s after %s (%s): %v", s.Goal, s.Timeout, s.Setting, s.Last)
}

// RefusedError is what no waiting will fix.
type RefusedError string

func (e RefusedError) Error() string { return string(e) }

// For calls probe until it returns nil or a RefusedError. Whatever else it returns is the
// status: during an install, every error is expected for a while.
func (w *Wait) For(ctx context.Context, goal string, probe func(context.Context) error) error {
	began := time.Now()
	if w.started.IsZero() {
		w.started = began
	}
	limited, cancel := context.WithDeadline(ctx, w.started.Add(w.Timeout))
	defer cancel()
	var last error
	for {
		err := probe(limited)
		if err == nil {
			w.Status("done waiting for " + goal)
			return nil
		}
		if _, final := errors.AsType[RefusedError](err); final {
			return err
		}
		if last == nil || limited.Err() == nil {
			if last == nil || last.Error() != err.Error() {
				w.Status(fmt.Sprintf("waiting for %s (%s of %s): %v", goal, time.Since(w.started).Round(time.Second), w.Timeout, err))
			}
			last = err
		}
		// The longer a step has taken, the less a prompt look matters.
		select {
		case <-time.After(min(max(time.Since(began)/4, shortestPause), longestPause)):
		case <-limited.Done():
			if ctx.Err() != nil {
				return fmt.Errorf("stopped waiting for %s: %w", goal, ctx.Err())
			}
			return &Stall{Goal: goal, Setting: w.Setting, Timeout: w.Timeout, Last: last}
		}
	}
}

// Briefly is For, for what may never come about. After a while it gives up, and reports no error.
func (w *Wait) Briefly(ctx context.Context, goal string, limit time.Duration, probe func(context.Context) error) error {
	patience := w.patience(limit)
	return w.For(ctx, goal, func(ctx context.Context) error {
		if err := probe(ctx); err != nil && !patience.exhausted() {
			return err
		}
		return nil
	})
}

// patience bounds a part of a wait that the cluster either ends within minutes, or never does.
type patience struct {
	limit time.Duration
	since time.Time
}

// patience leaves most of a short Timeout for what follows.
func (w *Wait) patience(limit time.Duration) *patience {
	return &patience{limit: min(limit, w.Timeout/4)}
}

// exhausted counts from the first time that it is asked.
func (p *patience) exhausted() bool {
	if p.since.IsZero() {
		p.since = time.Now()
	}
	return time.Since(p.since) > p.limit
}

// tolerate returns an obstacle as one to wait out at first, and then as final.
func (p *patience) tolerate(obstacle error) error {
	if obstacle != nil && p.exhausted() {
		return RefusedError(obstacle.Error())
	}
	return obstacle
}
