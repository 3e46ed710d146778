package property

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Policy says what happens when an input changes.
type Policy string

// The policies.
const (
	Update  Policy = "update"
	Replace Policy = "replace"
	Refuse  Policy = "refuse"
	Ignore  Policy = "ignore"
)

// Policies reads the tag change of each field of a struct, by the input's name.
// It fails for a field that has no policy, or is ignored without a reason.
func Policies(inputs reflect.Type) (map[string]Policy, error) {
	policies := map[string]Policy{}
	for field := range inputs.Fields() {
		name := field.Tag.Get("pulumi")
		if name == "-" {
			continue
		}
		verb, reason, _ := strings.Cut(field.Tag.Get("change"), ": ")
		policy := Policy(verb)
		if !slices.Contains([]Policy{Update, Replace, Refuse, Ignore}, policy) || policy == Ignore && reason == "" {
			return nil, fmt.Errorf(`%s.%s needs the tag change: "update", "replace", "refuse" or "ignore: <reason>"`, inputs, field.Name)
		}
		policies[name] = policy
	}
	return policies, nil
}
