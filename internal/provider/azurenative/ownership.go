package azurenative

import (
	"cmp"

	"github.com/openshift-azurestack/openshift-azurestack/internal/property"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

// ownership says whose a resource on the stamp is. A name does not: anybody can delete a resource and make another.
type ownership int

const (
	// ours carries the stack's owner ID, or is of a type that takes no tags.
	ours ownership = iota
	// untagged is the very object that the state recorded, whose tags somebody has replaced.
	untagged
	// unproved has no owner, and nothing tells whether it is the object that the state recorded.
	unproved
	// successor carries the stack's owner ID, but was made after the object that the state recorded.
	successor
	// foreign is another stack's, or was made by somebody else in place of ours.
	foreign
)

// ownershipOf compares a live resource with the inputs and outputs that we have of it. Before a create there are no outputs.
func ownershipOf(live, inputs, outputs object) ownership {
	owner, found := tagsOf(inputs).Owner(), tagsOf(live).Owner()
	recorded, current := incarnation(outputs), incarnation(live["properties"])
	known := recorded != "" && current != ""
	remade := known && recorded != current
	switch {
	case found == owner && remade:
		return successor
	case found == owner:
		return ours
	case found != "" || remade:
		return foreign
	case known:
		return untagged
	}
	return unproved
}

// incarnation tells one object from the next of the same name, for the types that a stamp gives such a field.
func incarnation(value any) string {
	fields, _ := value.(object)
	return cmp.Or(property.Text(fields, "vmId"), property.Text(fields, "resourceGuid"), property.Text(fields, "uniqueId"), property.Text(fields, "creationTime"))
}

// tagsOf reads the tags or DNS metadata of inputs, or of a reply.
func tagsOf(fields object) stamp.Tags {
	tags := stamp.Tags{}
	for _, path := range []string{"tags", "metadata", "properties.metadata"} {
		found, _ := property.Lookup(fields, path).(object)
		for key, value := range found {
			tags[key], _ = value.(string)
		}
	}
	return tags
}
