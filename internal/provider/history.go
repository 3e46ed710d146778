package provider

import "sync"

// history is what the engine has asked of this process so far. The engine never says why it
// diffs or deletes, but a process serves one run, and the order of that run's calls tells.
type history struct {
	mu sync.Mutex
	// declared holds each URN that the program has declared in this run, with the ID
	// that stands for it from now on. While it is being created, that is empty.
	declared map[string]string
	said     sync.Map
}

// hasSaid reports whether a line was shown beside a resource before, and records that it now is.
func (h *history) hasSaid(urn, line string) bool {
	_, said := h.said.LoadOrStore(urn+"\n"+line, true)
	return said
}

// declare records a Check, which comes before any other call about a declared resource, and again before its replacement.
func (h *history) declare(urn string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.declared == nil {
		h.declared = map[string]string{}
	}
	h.declared[urn] = ""
}

// settle records the ID of a declared resource.
func (h *history) settle(urn, id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, declared := h.declared[urn]; declared {
		h.declared[urn] = id
	}
}

func (h *history) lookUp(urn string) (id string, declared bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	id, declared = h.declared[urn]
	return id, declared
}
