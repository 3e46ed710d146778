package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is one value of an install-config.yaml.
type field struct {
	// path and value are as the file spells them, so that 4.20 stays 4.20.
	path, value string
	used        bool
}

// fields holds them by their path in lower case, since the installer reads keys in any.
type fields map[string]*field

// find returns the first of the paths that is set, or nil.
func (f fields) find(paths ...string) *field {
	for _, path := range paths {
		if found := f[strings.ToLower(path)]; found != nil {
			return found
		}
	}
	return nil
}

// is reports whether a field has a value, in any letter case.
func (f fields) is(path, value string) bool {
	found := f.find(path)
	return found != nil && strings.EqualFold(found.value, value)
}

// list returns the items of a list of plain values.
func (f fields) list(path string) (items []*field) {
	for i := 0; ; i++ {
		item := f.find(index(path, i))
		if item == nil {
			return items
		}
		items = append(items, item)
	}
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func flatten(document string) (fields, error) {
	decoder := yaml.NewDecoder(strings.NewReader(document))
	var root, next yaml.Node
	var checked map[string]any
	// Decoding refuses repeated keys, and aliases that loop or explode.
	if err := cmp.Or(decoder.Decode(&root), root.Decode(&checked)); err != nil {
		where := regexp.MustCompile(` line \d+`).FindString(err.Error()) // the rest may quote a secret
		return nil, fmt.Errorf("is not a YAML map%s; look for a repeated key, a tab or a non-breaking space", strings.Replace(where, " line", " at line", 1))
	}
	if decoder.Decode(&next) == nil && next.Content[0].Tag != "!!null" {
		return nil, errors.New("holds more than one YAML document")
	}
	found := fields{}
	return found, found.walk(root.Content[0], "")
}

func (f fields) walk(node *yaml.Node, path string) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return f.walk(node.Alias, path)
	case node.Kind == yaml.MappingNode && strings.EqualFold(path, "pullSecret"): // JSON without its quotes
		var value any
		_ = node.Decode(&value) // the whole document has decoded
		encoded, _ := json.Marshal(value)
		return f.add(path, string(encoded))
	case node.Kind == yaml.MappingNode:
		for _, e := range entries(node) {
			if err := f.walk(e.value, join(path, e.key)); err != nil {
				return err
			}
		}
	case node.Kind == yaml.SequenceNode:
		for i, item := range node.Content {
			if err := f.walk(item, index(path, i)); err != nil {
				return err
			}
		}
	case node.Tag != "!!null" && node.Value != "":
		return f.add(path, node.Value)
	}
	return nil
}

func (f fields) add(path, value string) error {
	if other := f.find(path); other != nil && other.value != value {
		return fmt.Errorf("has both %s and %s, which the installer reads as one field; keep one", other.path, path)
	}
	f[strings.ToLower(path)] = &field{path: path, value: value}
	return nil
}

// join quotes a key that would otherwise pass for a path.
func join(path, key string) string {
	if key == "" || strings.ContainsAny(key, ".[") {
		key = strconv.Quote(key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

type entry struct {
	key   string
	value *yaml.Node
}

// entries returns a map's own entries, and those that `<<` merges in under other keys.
func entries(node *yaml.Node) (list []entry) {
	var merged []*yaml.Node
	switch node.Kind {
	case yaml.AliasNode:
		return entries(node.Alias)
	case yaml.SequenceNode: // as in `<<: [*first, *second]`
		merged = node.Content
	default:
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Tag == "!!merge" {
				merged = append(merged, pair[1])
			} else {
				list = append(list, entry{key: pair[0].Value, value: pair[1]})
			}
		}
	}
	for _, source := range merged {
		for _, e := range entries(source) {
			if !slices.ContainsFunc(list, func(have entry) bool { return have.key == e.key }) {
				list = append(list, e)
			}
		}
	}
	return list
}
