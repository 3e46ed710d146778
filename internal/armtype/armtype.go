// Package armtype has one row for each type of ARM resource that a cluster is made of.
// The azure-native plugin, the sweep, the guards, the preflight and the API version pins all read it.
// It also translates between the SDK's flattened inputs and ARM's bodies, and is pure.
package armtype

import (
	"slices"
	"strings"
)

// Type is a row of the table.
type Type struct {
	// Name is such as Microsoft.Compute/disks.
	Name string
	// Family is the key of its version in DefaultAPIVersions.
	Family string
	Sweep  Sweep
	Guard  Guard
	// OnlyTheClusters says that the cluster makes these, and that an install needs none.
	OnlyTheClusters bool

	// Token is the SDK's. It is empty, like all below, for a type that the program never declares.
	Token string
	// Patched says that the type has no ETag, so that a PUT could undo what somebody wrote since our read.
	Patched bool
	// path follows the subscription, with {input} for each input that is part of the ID.
	path  string
	shape shape
	// Each input of the shape is under a path in replace or in update. A change
	// to the ID or the location always replaces, and one to the tags always updates.
	replace, update []string
	// injected lists the SDK's own defaults for features that the pinned version lacks. They are dropped.
	injected []string
	// steady lists paths in replace whose value follows from names, and so stays the same while a preview cannot know it.
	steady []string
}

// Sweep says when a destroy deletes a type. VMs go before all others, and each stage before those that it holds in use.
type Sweep int

// The stages of a sweep.
const (
	SweptFirst Sweep = iota + 1
	SweptSecond
	SweptThird
	SweptLast
	// SweptApart is for a part that goes with its parent, and for the types that the sweep has steps of its own for.
	SweptApart
)

// Guard says what a live cluster refuses for a type.
type Guard int

// The guards. Masters have one of their own, which goes by the VM and not by its type.
const (
	Unguarded Guard = iota
	// NeverReplaced may leave the stack file, but may not be made anew under the cluster.
	NeverReplaced
	// NeverLost is deleted only by a whole destroy.
	NeverLost
)

// All returns the table.
func All() []Type { return slices.Clone(table) }

// Named returns the row for a type in any letter case. The row of an unknown type is empty.
func Named(name string) Type {
	return find(func(t Type) bool { return strings.EqualFold(t.Name, name) })
}

// WithToken returns the row for one of the SDK's tokens. The row of an unknown token is empty.
func WithToken(token string) Type {
	return find(func(t Type) bool { return t.Token == token })
}

func find(matches func(Type) bool) Type {
	if i := slices.IndexFunc(table, matches); i >= 0 {
		return table[i]
	}
	return Type{}
}

// IsPart reports whether resources of this type live within another, as subnets do.
func (t Type) IsPart() bool { return strings.Count(t.Name, "/") > 1 }
