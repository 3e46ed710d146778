package summary

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Heading is the first line. The workflow that comments on a pull request looks for it.
const Heading = "Summary of the preview"

// String names in full whatever is lost, and only counts what is added.
func (p *Preview) String() string {
	var b strings.Builder
	section := func(title string, lines []string) {
		if len(lines) == 0 {
			b.WriteString(title + ": none\n")
			return
		}
		b.WriteString(title + ":\n")
		for _, line := range lines {
			b.WriteString("  " + strings.ReplaceAll(line, "\n", "\n  ") + "\n")
		}
	}
	b.WriteString(Heading + "\n")
	if !p.finished || len(p.errors) > 0 {
		b.WriteString("The preview failed, so this may not be all that `up` would do.\n")
	}
	if len(p.errors) > 0 {
		section("Errors", p.errors)
	}
	nodes := slices.DeleteFunc(slices.Clone(p.replaced), func(s step) bool { return !s.isVM })
	section("Changes", p.changes())
	section("Nodes that will reboot", p.reboots)
	section("Nodes that will be replaced", namesByKind(nodes))
	section("To be deleted", slices.Concat(namesByKind(p.deleted), p.deletedObjects))
	section("Warnings", p.warnings)
	return b.String()
}

func (p *Preview) changes() (lines []string) {
	if len(p.created) > 0 {
		lines = append(lines, "create "+counted(p.created))
	}
	// The same change to a hundred nodes takes one line.
	byFields := map[string][]step{}
	for _, s := range p.updated {
		fields := brief(s.fields)
		byFields[fields] = append(byFields[fields], s)
	}
	for _, fields := range slices.Sorted(maps.Keys(byFields)) {
		lines = append(lines, strings.TrimSuffix("update "+counted(byFields[fields])+": "+fields, ": "))
	}
	if len(p.replaced) > 0 {
		lines = append(lines, "replace "+counted(p.replaced))
	}
	if count := len(p.deleted) + len(p.deletedObjects); count > 0 {
		lines = append(lines, fmt.Sprintf("delete %d, as listed below", count))
	}
	return lines
}

func byKind(steps []step) map[string][]string {
	names := map[string][]string{}
	for _, s := range steps {
		names[s.kind] = append(names[s.kind], s.name)
		slices.Sort(names[s.kind])
	}
	return names
}

func namesByKind(steps []step) (lines []string) {
	names := byKind(steps)
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		lines = append(lines, kind+" "+strings.Join(names[kind], ", "))
	}
	return lines
}

// counted names a few resources, and counts many.
func counted(steps []step) string {
	const few = 6
	if len(steps) <= few {
		return strings.Join(namesByKind(steps), "; ")
	}
	names := byKind(steps)
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		counts = append(counts, fmt.Sprintf("%d %s", len(names[kind]), kind))
	}
	return fmt.Sprintf("%d resources (%s)", len(steps), strings.Join(counts, ", "))
}

func brief(fields []string) string {
	const most = 20
	if len(fields) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(fields[:most], ", "), len(fields)-most)
	}
	return strings.Join(fields, ", ")
}
