package arm

import (
	"cmp"
	"net/http"
	"time"

	"github.com/google/uuid"
)

// unwatched is how much longer an operation takes if nobody polls it, so that
// a client that does not wait trips over it while one that does loses no time.
const unwatched = 2 * time.Second

type operation struct {
	resource string
	deletes  bool
	started  time.Time
	done     bool
	failure  *Error
	// doomed is a failure that is certain from the start, and that the client hears of only at the end.
	doomed *Error
}

// begin marks a resource busy, and returns the headers that lead to the result.
func (c *Cloud) begin(r Resource, how polling, deletes bool, status int, version string) http.Header {
	return c.beginWith(&operation{resource: r.Meta().ID, deletes: deletes}, r, how, status, version)
}

func (c *Cloud) beginWith(op *operation, r Resource, how polling, status int, version string) http.Header {
	id := uuid.NewString()
	op.started = time.Now()
	c.operations[id] = op
	setState(r, updating)
	if op.deletes {
		setState(r, deleting)
	}
	// As on a real stamp, these name a region that is not the stamp's.
	link := func(collection string) string {
		return "https://management." + c.host.Suffix + "/subscriptions/" + c.host.Subscription +
			"/providers/Microsoft.Network/locations/westus/" + collection + "/" + id + "?api-version=" + version
	}
	header := http.Header{}
	if how == byOperation {
		header.Set("Azure-AsyncOperation", link("operations"))
	}
	if status == http.StatusAccepted {
		header.Set("Location", link("operationResults"))
	}
	return header
}

// Settle finishes the operations that nobody has polled in time.
func (c *Cloud) Settle() {
	for id, op := range c.operations {
		c.advance(op, unwatched)
		if op.done && time.Since(op.started) > time.Hour {
			delete(c.operations, id)
		}
	}
}

func (c *Cloud) advance(op *operation, extra time.Duration) {
	age := time.Since(op.started)
	if op.done || age < c.host.OperationTime+extra {
		return
	}
	if c.awaitsGuest(op) && age < cmp.Or(c.host.CheckInTimeout, DefaultCheckInTimeout) {
		return
	}
	failure := c.checkInFailure(op)
	if r := c.resources[key(op.resource)]; r != nil && kindOf(r.Meta().Type).put == byOperation && c.host.FailOperation != nil && c.host.FailOperation(op.resource) {
		failure = refuse(http.StatusInternalServerError, "InternalServerError", "An error occurred.")
	}
	c.finish(op, failure)
}

func (c *Cloud) finish(op *operation, failure *Error) {
	if op.done {
		return
	}
	failure = cmp.Or(op.doomed, failure)
	op.done, op.failure = true, failure
	c.Revision++
	c.recordLateness(op)
	switch r := c.resources[key(op.resource)]; {
	case r == nil:
	case failure != nil:
		setState(r, Failed)
	case op.deletes:
		c.drop(r)
	default:
		setState(r, Succeeded)
	}
}

func (c *Cloud) poll(id string, byResult bool) Reply {
	op := c.operations[id]
	if op == nil {
		return notFound(id).reply()
	}
	c.advance(op, 0)
	type status struct {
		Status string `json:"status"`
		Error  *Error `json:"error,omitempty"`
	}
	later := http.Header{"Retry-After": {"1"}}
	switch r := c.resources[key(op.resource)]; {
	case !op.done && byResult:
		return Reply{Status: http.StatusAccepted, Header: later, Body: nil}
	case !op.done:
		return Reply{Status: http.StatusOK, Header: later, Body: status{Status: "InProgress"}}
	case op.failure != nil && byResult:
		return op.failure.reply()
	case op.failure != nil:
		return ok(status{Status: Failed, Error: op.failure})
	case !byResult:
		return ok(status{Status: Succeeded})
	case op.deletes || r == nil:
		return Reply{Status: http.StatusNoContent}
	default:
		return ok(c.render(r))
	}
}
