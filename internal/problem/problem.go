// Package problem collects everything that is wrong, so that one run reports it all.
package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Problem is one fault, at the config path that can correct it.
type Problem struct {
	Path    string
	Message string
}

func (p Problem) String() string { return p.Path + ": " + p.Message }

// List holds problems in the order that they were found.
type List []Problem

// Addf records a problem, once.
func (l *List) Addf(path, format string, args ...any) {
	if p := (Problem{Path: path, Message: fmt.Sprintf(format, args...)}); !slices.Contains(*l, p) {
		*l = append(*l, p)
	}
}

// Add records err, unless it is nil.
func (l *List) Add(path string, err error) {
	if err != nil {
		l.Addf(path, "%v", err)
	}
}

// Covers reports whether path, or a path above it, already has a problem.
func (l *List) Covers(path string) bool {
	return slices.ContainsFunc(*l, func(p Problem) bool {
		rest, found := strings.CutPrefix(path, p.Path)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// Err returns the list as one error, or nil if it is empty. Where completes
// the heading, as in "2 problems in Pulumi.east.yaml".
func (l *List) Err(where string) error {
	if len(*l) == 0 {
		return nil
	}
	return &Error{Where: where, Problems: *l}
}

// Error reports several problems, one to a line.
type Error struct {
	Where    string
	Problems List
}

func (e *Error) Error() string {
	var b strings.Builder
	noun := "problems"
	if len(e.Problems) == 1 {
		noun = "problem"
	}
	fmt.Fprintf(&b, "%d %s %s:", len(e.Problems), noun, e.Where)
	for _, p := range e.Problems {
		b.WriteString("\n  " + p.String())
	}
	return b.String()
}

// Nearest returns up to n candidates, those spelt most like word first.
func Nearest(word string, candidates []string, n int) []string {
	const longest = 100 // bounds the quadratic comparison
	word = strings.ToLower(word[:min(len(word), longest)])
	distance := func(s string) int { return levenshtein.Distance(word, strings.ToLower(s), nil) }
	sorted := slices.SortedFunc(slices.Values(candidates), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b))
	})
	return sorted[:min(n, len(sorted))]
}

// Resembles reports whether a word could be a slip for another: a part of it, or the same but for a third of its letters.
func Resembles(word, other string) bool {
	word, other = strings.ToLower(word), strings.ToLower(other)
	if strings.Contains(word, other) || strings.Contains(other, word) {
		return true
	}
	return len(word) <= 2*len(other) && levenshtein.Distance(word, other, nil) <= max(2, len(word)/3)
}
