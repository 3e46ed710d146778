package arm

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Request is a call by a principal that has signed in.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	Grants []Grant
}

// Reply is ARM's answer, with a body still to be encoded as JSON.
type Reply struct {
	Status int
	Header http.Header
	Body   any
}

func ok(body any) Reply { return Reply{Status: http.StatusOK, Body: body} }

func (e *Error) reply() Reply {
	return Reply{Status: e.Status, Body: map[string]*Error{"error": e}}
}

// target is a request's path, taken apart.
type target struct {
	// scope is the subscription's ID, or the group's.
	scope string
	// resourceType decides the API versions. Kind is set if that type is stored.
	resourceType string
	kind         *kind
	// id is the resource's, and empty for a collection.
	id string
	// rest holds the segments after the ID, or after the type if it is not stored.
	rest []string
}

func (c *Cloud) parse(p string) (target, *Error) {
	// The Azure CLI sends doubled slashes.
	segments := strings.Split(strings.Trim(path.Clean(p), "/"), "/")
	at := func(i int, word string) bool { return i < len(segments) && strings.EqualFold(segments[i], word) }
	if !at(0, "subscriptions") || len(segments) == 1 {
		return target{resourceType: "Microsoft.Resources/subscriptions", rest: segments}, nil
	}
	if !at(1, c.host.Subscription) {
		return target{}, refuse(http.StatusNotFound, "SubscriptionNotFound", "The subscription '%s' could not be found.", segments[1])
	}
	t := target{scope: "/subscriptions/" + c.host.Subscription, resourceType: TypeGroup}
	segments = segments[2:]
	switch {
	case len(segments) == 0 || at(0, "locations"):
		t.resourceType = "Microsoft.Resources/subscriptions"
	case at(0, "resourceGroups") && len(segments) == 1:
		t.kind, segments = kindOf(TypeGroup), nil
	case at(0, "resourceGroups"):
		t.scope, segments = c.GroupID(segments[1]), segments[2:]
		if len(segments) == 0 {
			t.kind, t.id = kindOf(TypeGroup), t.scope
		}
	}
	t.rest = segments
	if !at(0, "providers") || len(segments) < 3 {
		return t, nil
	}
	t.resourceType, t.rest = segments[1]+"/"+segments[2], segments[3:]
	t.kind = kindOf(t.resourceType)
	if t.kind != nil && len(t.rest) > 0 {
		t.id, t.rest = t.scope+"/providers/"+t.kind.name+"/"+t.rest[0], t.rest[1:]
		if t.kind.name == TypeZone && len(t.rest) == 2 && strings.EqualFold(t.rest[0], "A") {
			t.kind, t.id, t.rest = kindOf(TypeRecord), t.id+"/A/"+t.rest[1], nil
		}
	}
	return t, nil
}

// Serve answers one request.
func (c *Cloud) Serve(r Request) Reply {
	c.Settle()
	t, err := c.parse(r.URL.Path)
	if err != nil {
		return err.reply()
	}
	if len(t.rest) == 3 && strings.HasPrefix(t.rest[1], "operation") {
		return c.poll(t.rest[2], t.rest[1] == "operationResults")
	}
	if err := c.gate(r, t); err != nil {
		return err.reply()
	}
	switch {
	case t.kind == nil:
		return c.describe(r, t)
	case t.id == "" && r.Method == http.MethodGet:
		return c.list(r, t.scope, func(m *Envelope) bool { return m.Type == t.kind.name }, c.render)
	case len(t.rest) > 0:
		return c.serveBelow(r, t)
	}
	return c.serveResource(r, t)
}

func (c *Cloud) gate(r Request, t target) *Error {
	version, offered := r.URL.Query().Get("api-version"), c.versionsOf(t.resourceType)
	switch {
	case version == "":
		return bad("MissingApiVersionParameter", "The api-version query parameter is required.")
	case offered == nil || slices.ContainsFunc(c.host.Absent, func(end string) bool { return strings.HasSuffix(r.URL.Path, end) }):
		return bad("InvalidResourceType", "The resource type of %s could not be found.", r.URL.Path)
	case !slices.Contains(offered, version):
		return bad("NoRegisteredProviderFound", "No registered resource provider found for location '%s' and API version '%s' for type '%s'. The supported api-versions are '%s'.",
			c.host.Region, version, t.resourceType, strings.Join(offered, ", "))
	case t.scope != t.id && strings.Count(t.scope, "/") > 2 && Get[*Group](c, t.scope) == nil:
		return groupNotFound(t.scope)
	}
	if t.kind == nil || r.Method == http.MethodGet || r.Method == http.MethodHead {
		return nil
	}
	action := strings.Replace(t.kind.name, "Resources/", "Resources/subscriptions/", 1) + "/" +
		map[string]string{http.MethodPut: "write", http.MethodPatch: "write", http.MethodDelete: "delete", http.MethodPost: path.Base(r.URL.Path) + "/action"}[r.Method]
	return Authorize(r.Grants, action, t.id)
}

// Grant is a role assignment. Every principal may read.
type Grant struct {
	// Scope is an ID, or "" for the subscription.
	Scope string
	// Actions may end in a star.
	Actions []string
}

func (g Grant) covers(id string) bool { return strings.HasPrefix(key(id)+"/", key(g.Scope)+"/") }

// Authorize refuses an action that no grant allows on a resource.
func Authorize(grants []Grant, action, id string) *Error {
	for _, grant := range grants {
		for _, pattern := range grant.Actions {
			prefix, open := strings.CutSuffix(key(pattern), "*")
			if grant.covers(id) && (key(action) == prefix || open && strings.HasPrefix(key(action), prefix)) {
				return nil
			}
		}
	}
	return refuse(http.StatusForbidden, "AuthorizationFailed", "The client does not have authorization to perform action '%s' over scope '%s'.", action, id)
}
