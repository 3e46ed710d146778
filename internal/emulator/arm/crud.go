package arm

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

func (c *Cloud) serveResource(r Request, t target) Reply {
	existing := c.resources[key(t.id)]
	if err := precondition(r, existing); err != nil {
		return err.reply()
	}
	switch {
	case r.Method == http.MethodPut:
		next := t.kind.empty()
		if err := decode(r.Body, next); err != nil {
			return err.reply()
		}
		if lb, ok := next.(*Balancer); ok {
			if err := lb.dropNewerFields(r.Header.Get("User-Agent")); err != nil {
				return err.reply()
			}
		}
		return c.put(r, t, next, existing == nil)
	case existing == nil && t.kind.name == TypeGroup:
		return groupNotFound(t.id).reply()
	case existing == nil && r.Method == http.MethodDelete:
		return Reply{Status: http.StatusNoContent}
	case existing == nil:
		return notFound(t.id).reply()
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return ok(c.render(existing))
	case isPatch(r, t.kind):
		return c.patch(r, t, existing)
	case r.Method == http.MethodDelete:
		return c.delete(r, t, existing)
	}
	return refuse(http.StatusMethodNotAllowed, "MethodNotAllowed", "The emulator does not serve %s here.", r.Method).reply()
}

func precondition(r Request, existing Resource) *Error {
	match := r.Header.Get("If-Match")
	if existing != nil && r.Header.Get("If-None-Match") == "*" ||
		match != "" && (existing == nil || match != "*" && match != existing.Meta().ETag) {
		return refuse(http.StatusPreconditionFailed, "PreconditionFailed", "Precondition failed.")
	}
	return nil
}

func decode(body []byte, into any) *Error {
	if err := decodeStrictly(body, into); err != nil {
		return bad("InvalidRequestContent", "The request content was invalid: %v.", err)
	}
	return nil
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (c *Cloud) put(r Request, t target, next Resource, creates bool) Reply {
	if err := c.store(t.kind, t.id, next); err != nil {
		return err.reply()
	}
	reply := Reply{Status: http.StatusOK}
	if creates {
		reply.Status = t.kind.created
	}
	if t.kind.put == byOperation || t.kind.put == byLocation && creates {
		reply.Header = c.begin(next, t.kind.put, false, reply.Status, r.URL.Query().Get("api-version"))
	}
	if reply.Status != http.StatusAccepted {
		reply.Body = c.render(next)
	}
	return reply
}

func (c *Cloud) delete(r Request, t target, existing Resource) Reply {
	if err := c.mayDelete(existing); err != nil {
		return err.reply()
	}
	if t.kind.delete == immediate {
		c.drop(existing)
		return ok(nil)
	}
	return Reply{Status: http.StatusAccepted, Header: c.begin(existing, t.kind.delete, true, http.StatusAccepted, r.URL.Query().Get("api-version")), Body: nil}
}

// list sends short pages, so that every client has to follow nextLink. The unstored come first.
func (c *Cloud) list(r Request, scope string, wanted func(*Envelope) bool, view func(Resource) Resource, unstored ...Resource) Reply {
	all := slices.DeleteFunc(All[Resource](c), func(res Resource) bool {
		return !strings.HasPrefix(key(res.Meta().ID), key(scope)+"/") || !wanted(res.Meta())
	})
	page := struct {
		Value    []Resource `json:"value"`
		NextLink string     `json:"nextLink,omitempty"`
	}{Value: []Resource{}}
	query := r.URL.Query()
	if !query.Has("$skiptoken") {
		page.Value = append(page.Value, unstored...)
	}
	size := len(page.Value) + max(3, len(all)/2)
	for _, res := range all {
		if key(res.Meta().ID) <= query.Get("$skiptoken") {
			continue
		}
		if len(page.Value) == size {
			query.Set("$skiptoken", key(page.Value[len(page.Value)-1].Meta().ID))
			page.NextLink = "https://management." + c.host.Suffix + r.URL.EscapedPath() + "?" + query.Encode()
			break
		}
		page.Value = append(page.Value, view(res))
	}
	return ok(page)
}

// serveBelow serves a resource's parts and actions.
func (c *Cloud) serveBelow(r Request, t target) Reply {
	existing := c.resources[key(t.id)]
	if existing == nil {
		return notFound(t.id).reply()
	}
	route := r.Method + " " + key(t.rest[0])
	switch parent := Clone(existing).(type) {
	case *VNet:
		if strings.EqualFold(t.rest[0], "subnets") {
			return servePart(c, r, t, parent, &parent.Properties.Subnets)
		}
	case *NSG:
		if strings.EqualFold(t.rest[0], "securityRules") {
			parent.decorate(c)
			return servePart(c, r, t, parent, &parent.Properties.SecurityRules)
		}
	case *Zone:
		switch route {
		case "GET recordsets":
			return c.list(r, t.id, func(*Envelope) bool { return true }, c.render, parent.apexRecords()...)
		case "GET a":
			return c.list(r, t.id, func(*Envelope) bool { return true }, c.render)
		}
	case *VM:
		switch state := powerActions[key(t.rest[0])]; {
		case route == "GET instanceview":
			return ok(c.instanceView(parent))
		case route == "GET vmsizes":
			return ok(values(c.sizesFor(parent)))
		case r.Method == http.MethodPost && state != "":
			return c.switchPower(r, Get[*VM](c, t.id), state)
		}
	case *Account:
		if route == "POST listkeys" {
			return ok(parent.keys(c))
		}
	}
	return refuse(http.StatusNotFound, "NotFound", "Resource %s not found.", r.URL.Path).reply()
}

// servePart writes a subnet or a rule by writing its parent, whose ETag and lock it shares.
func servePart[P any](c *Cloud, r Request, t target, parent Resource, parts *[]Part[P]) Reply {
	if len(t.rest) == 1 && r.Method == http.MethodGet {
		return ok(values(*parts))
	}
	name := t.rest[len(t.rest)-1]
	i := slices.IndexFunc(*parts, func(p Part[P]) bool { return strings.EqualFold(p.Name, name) })
	if err := precondition(r, parent); err != nil {
		return err.reply()
	}
	status := http.StatusOK
	switch {
	case r.Method == http.MethodPut:
		var part Part[P]
		if err := decode(r.Body, &part); err != nil {
			return err.reply()
		}
		part.Name = name
		if i < 0 {
			i, status, *parts = len(*parts), http.StatusCreated, append(*parts, part)
		}
		(*parts)[i] = part
	case i < 0 && r.Method == http.MethodDelete:
		return Reply{Status: http.StatusNoContent}
	case i < 0:
		return refuse(http.StatusNotFound, "NotFound", "Resource %s not found.", r.URL.Path).reply()
	case r.Method == http.MethodDelete:
		status, *parts = http.StatusAccepted, slices.Delete(*parts, i, i+1)
	default:
		return ok((*parts)[i])
	}
	if err := c.store(t.kind, t.id, parent); err != nil {
		return err.reply()
	}
	reply := Reply{Status: status, Header: c.begin(parent, byOperation, false, status, r.URL.Query().Get("api-version"))}
	if r.Method == http.MethodPut {
		reply.Body = (*parts)[i]
	}
	return reply
}

type valueList[T any] struct {
	Value []T `json:"value"`
}

func values[T any](items []T) valueList[T] { return valueList[T]{Value: append([]T{}, items...)} }
