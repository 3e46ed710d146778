package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// flatten maps the path of every value to its text as written, so that 4.20 stays 4.20.
func flatten(document string) (map[string]string, error) {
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
	fields := map[string]string{}
	walk(root.Content[0], "", fields)
	return fields, nil
}

func walk(node *yaml.Node, path string, fields map[string]string) {
	switch node.Kind {
	case yaml.AliasNode:
		walk(node.Alias, path, fields)
	case yaml.MappingNode:
		if path == "pullSecret" { // JSON without its quotes
			var value any
			_ = node.Decode(&value) // the whole document has decoded
			encoded, _ := json.Marshal(value)
			fields[path] = string(encoded)
			return
		}
		// Merged keys first, so that the map's own win.
		for _, merged := range []bool{true, false} {
			for pair := range slices.Chunk(node.Content, 2) {
				if isMerge := pair[0].Tag == "!!merge"; isMerge && merged {
					walk(pair[1], path, fields)
				} else if !isMerge && !merged {
					walk(pair[1], strings.TrimPrefix(path+"."+pair[0].Value, "."), fields)
				}
			}
		}
	case yaml.SequenceNode:
		for i, item := range node.Content {
			walk(item, fmt.Sprintf("%s[%d]", path, i), fields)
		}
	default:
		if node.Tag != "!!null" && node.Value != "" {
			fields[path] = node.Value
		}
	}
}
