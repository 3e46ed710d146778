package release

import (
	"fmt"
	"strings"

	"golang.org/x/mod/semver"
)

// Version is a whole version: 4.21.3, OKD's 4.21.0-okd-scos.2, or a nightly's.
type Version string

func (v Version) semantic() string { return "v" + string(v) }

// Valid reports whether the cluster version operator could read it.
func (v Version) Valid() bool { return semver.Canonical(v.semantic()) == v.semantic() }

// MinorName returns the first two numbers, such as "4.21".
func (v Version) MinorName() string { return strings.TrimPrefix(semver.MajorMinor(v.semantic()), "v") }

// Before reports whether the version is older than another.
func (v Version) Before(other Version) bool {
	return semver.Compare(v.semantic(), other.semantic()) < 0
}

// Supported reports whether its minor is in the table, or newer than all that are.
func (v Version) Supported() bool { return !v.minorBefore(Oldest().Name) }

// Known reports whether its minor is in the table.
func (v Version) Known() bool { return v.Minor().Name == v.MinorName() }

// Minor returns its row of the table. An unknown release gets the nearest before it, or else the oldest.
func (v Version) Minor() Minor {
	found := Oldest()
	for _, minor := range minors {
		if !v.minorBefore(minor.Name) {
			found = minor
		}
	}
	return found
}

// AtLeast reports whether a version is of a minor release, such as 4.22, or of a later one.
func (v Version) AtLeast(minor string) bool { return !v.minorBefore(minor) }

func (v Version) minorBefore(name string) bool {
	return semver.Compare("v"+v.MinorName(), "v"+name) < 0
}

// CheckStep fails for an update that no cluster may take: one backwards, or past a minor release.
// Before 4.19 the cluster would not refuse the second kind itself.
func (v Version) CheckStep(target Version) error {
	if target.Before(v) {
		return fmt.Errorf("is %s, but the cluster is at %s and cannot be downgraded", target, v)
	}
	major, minor := v.numbers()
	targetMajor, targetMinor := target.numbers()
	switch {
	case targetMajor == major && targetMinor <= minor+1:
		return nil
	case v.Known() && target.MinorName() == v.Minor().Next:
		return nil
	case !v.Known() && targetMajor == major+1:
		return nil // only the cluster knows where a later major version begins
	}
	next := fmt.Sprintf("%d.%d", major, minor+1)
	if v.Known() {
		next = v.Minor().Next
	}
	return fmt.Errorf("is %s, but the cluster is at %s and takes one minor release at a time; go to %s first", target, v, next)
}

func (v Version) numbers() (major, minor int) {
	_, _ = fmt.Sscanf(string(v), "%d.%d", &major, &minor) // what is missing is 0
	return major, minor
}
