package arm

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// resourceFilter is as much of $filter as is emulated.
var resourceFilter = regexp.MustCompile(`^(?:resourceGroup eq '([^']+)'(?: and )?)?(?:resourceType eq '([^']+)')?$`)

// describe serves what a stamp says of itself.
func (c *Cloud) describe(r Request, t target) Reply {
	namespace, collection, _ := strings.Cut(key(t.resourceType), "/")
	rest := key(strings.Join(t.rest, "/"))
	if collection == "locations" && len(t.rest) == 2 {
		if !strings.EqualFold(t.rest[0], c.host.Region) {
			return bad("NoRegisteredProviderFound", "No registered resource provider found for location '%s'.", t.rest[0]).reply()
		}
		collection = key(t.rest[1])
	}
	switch {
	case collection == "subscriptions":
		return c.describeSubscription(t, rest)
	case rest == "resources":
		return c.listResources(r, t.scope)
	case len(t.rest) == 2 && key(t.rest[0]) == "providers":
		return ok(c.provider(t.rest[1]))
	case collection == "permissions":
		return ok(values(permissions(r.Grants, t.scope)))
	case collection == "vmsizes":
		return ok(values(sizes))
	case collection == "skus":
		return ok(values(c.skus()))
	case collection == "usages":
		return ok(values(c.usages(namespace)))
	case collection == "checknameavailability":
		var question struct{ Name string }
		_ = json.Unmarshal(r.Body, &question) // no name is not available
		return ok(map[string]bool{"nameAvailable": accountName.MatchString(question.Name) && c.account(question.Name) == nil})
	}
	return refuse(http.StatusNotFound, "NotFound", "Resource %s not found.", r.URL.Path).reply()
}

func (c *Cloud) listResources(r Request, scope string) Reply {
	filter := r.URL.Query().Get("$filter")
	terms := resourceFilter.FindStringSubmatch(filter)
	if terms == nil {
		return bad("InvalidFilterInQueryString", "Invalid $filter '%s' specified in the query string.", filter).reply()
	}
	return c.list(r, scope, func(m *Envelope) bool {
		return m.Type != TypeRecord && m.Type != TypeGroup &&
			(terms[1] == "" || strings.Contains(key(m.ID), key("/resourceGroups/"+terms[1]+"/"))) &&
			(terms[2] == "" || strings.EqualFold(terms[2], m.Type))
	}, summary)
}

func (c *Cloud) describeSubscription(t target, rest string) Reply {
	type entry = map[string]string
	id := "/subscriptions/" + c.host.Subscription
	subscription := entry{"id": id, "subscriptionId": c.host.Subscription, "displayName": "Emulated", "state": "Enabled"}
	switch {
	case rest == "subscriptions":
		return ok(values([]entry{subscription}))
	case rest == "tenants":
		return ok(values([]entry{{"id": "/tenants/" + c.host.Tenant, "tenantId": c.host.Tenant}}))
	case rest == "locations":
		return ok(values([]entry{{"id": id + "/locations/" + c.host.Region, "name": c.host.Region, "displayName": c.host.Region}}))
	case t.scope != "":
		return ok(subscription)
	}
	return notFound(rest).reply()
}

// listed is a resource as the generic list shows it.
type listed struct {
	Envelope
}

func (*listed) state() *string                { return nil }
func (*listed) admit(*Cloud, Resource) *Error { return nil }

// summary changes letter case where real stamps were seen to.
func summary(r Resource) Resource {
	meta := *r.Meta()
	respell := strings.NewReplacer("/storageAccounts", "/storageaccounts", "/resourceGroups/", "/resourcegroups/")
	meta.ID, meta.Type, meta.ETag = respell.Replace(meta.ID), respell.Replace(meta.Type), ""
	return &listed{Envelope: meta}
}

type providerType struct {
	ResourceType string   `json:"resourceType"`
	Locations    []string `json:"locations"`
	APIVersions  []string `json:"apiVersions"`
}

type provider struct {
	Namespace         string         `json:"namespace"`
	RegistrationState string         `json:"registrationState"`
	ResourceTypes     []providerType `json:"resourceTypes"`
}

func (c *Cloud) provider(namespace string) provider {
	p := provider{Namespace: namespace, RegistrationState: "Registered"}
	if slices.Contains(c.host.Unregistered, namespace) {
		p.RegistrationState = "NotRegistered"
	}
	for _, k := range kinds {
		if own, name, _ := strings.Cut(k.name, "/"); strings.EqualFold(own, namespace) && k.name != TypeRecord {
			p.ResourceTypes = append(p.ResourceTypes, providerType{ResourceType: name, Locations: []string{c.host.Region}, APIVersions: c.versionsOf(k.name)})
		}
	}
	return p
}

type permission struct {
	Actions    []string `json:"actions"`
	NotActions []string `json:"notActions"`
}

func permissions(grants []Grant, scope string) []permission {
	list := []permission{{Actions: []string{"*/read"}, NotActions: []string{}}}
	for _, grant := range grants {
		if grant.covers(scope) {
			list = append(list, permission{Actions: grant.Actions, NotActions: []string{"Microsoft.Authorization/*/Write"}})
		}
	}
	return list
}
