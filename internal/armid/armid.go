// Package armid builds and reads the IDs of ARM resources.
//
// The IDs come from the stamp or from this package, so the readers report no error. They answer "" for what is no ID.
package armid

import "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"

// GroupID is the ID of a resource group.
type GroupID string

// Group returns the ID of the named group.
func Group(subscription, name string) GroupID {
	return GroupID("/subscriptions/" + subscription + "/resourceGroups/" + name)
}

// Name returns the group's name.
func (g GroupID) Name() string { return Name(string(g)) }

// Resource returns the ID of a resource in the group.
func (g GroupID) Resource(resourceType, name string) string {
	return string(g) + "/providers/" + resourceType + "/" + name
}

// GroupOf returns the group that holds a resource.
func GroupOf(id string) GroupID {
	parsed := parse(id)
	if parsed.ResourceGroupName == "" {
		return ""
	}
	return Group(parsed.SubscriptionID, parsed.ResourceGroupName)
}

// Name returns the name of the resource, or of the part, that an ID stands for.
func Name(id string) string { return parse(id).Name }

// Type returns a type such as Microsoft.Network/dnszones/A.
func Type(id string) string { return parse(id).ResourceType.String() }

// Parent returns the ID of the resource that a part belongs to, as a subnet does to its VNet.
// It returns "" for a resource that stands alone.
func Parent(id string) string {
	parsed := parse(id)
	if len(parsed.ResourceType.Types) < 2 {
		return ""
	}
	for len(parsed.ResourceType.Types) > 1 {
		parsed = parsed.Parent
	}
	return parsed.String()
}

func parse(id string) *arm.ResourceID {
	parsed, err := arm.ParseResourceID(id)
	if err != nil {
		return &arm.ResourceID{}
	}
	return parsed
}
