// Package userfile reads the manifests that an administrator gives us, and knows how their kinds must be treated. It is pure.
package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"
)

// MaxObjects keeps our record of them within the size of one Secret.
const MaxObjects = 2000

// Folder is what some files hold.
type Folder struct {
	// Objects are in the order of their IDs, and each is there once.
	Objects []Object
	// Kustomizations names the files that were left out for being kustomize's.
	Kustomizations []string
}

// Parse reads files, given by name. Each error starts with a file's name, and quotes no value, since that may be a secret.
func Parse(files map[string]string) (folder Folder, problems []error) {
	byID := map[string]Object{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		objects, err := ParseFile(name, files[name])
		if errors.Is(err, errKustomization) {
			folder.Kustomizations = append(folder.Kustomizations, name)
		} else if err != nil {
			problems = append(problems, err)
		}
		for _, o := range objects {
			if first, found := byID[o.ID()]; !found {
				byID[o.ID()] = o
			} else if first.Digest() != o.Digest() {
				problems = append(problems, fmt.Errorf("%s: gives %s, and so does %s; keep one", o.Source, o, first.Source))
			}
		}
		if len(byID) > MaxObjects {
			return Folder{}, append(problems, fmt.Errorf("%s: passes the limit of %d objects", name, MaxObjects))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		folder.Objects = append(folder.Objects, byID[id])
	}
	return folder, problems
}

var errKustomization = errors.New("is kustomize's")

// ParseFile reads one file. It may hold several documents, and each may be a List.
func ParseFile(name, text string) (objects []Object, _ error) {
	extension := path.Ext(name)
	if strings.EqualFold(strings.TrimSuffix(path.Base(name), extension), "kustomization") {
		return nil, errKustomization
	}
	split := yamlDocuments
	if strings.EqualFold(extension, ".json") && strings.HasPrefix(strings.TrimSpace(text), "{") {
		split = jsonDocuments
	}
	documents, err := split(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", name, err)
	}
	for _, d := range documents {
		source := fmt.Sprintf("%s, line %d", name, d.line)
		found, err := objectsIn(d.json, source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// document is one part of a file, with the line that it starts on.
type document struct {
	line int
	json json.RawMessage
}

var separator = regexp.MustCompile(`(?m)^(?:---|\.\.\.)(?:[ \t]|$)`)

// yamlDocuments reads YAML with the library that `oc` uses, so that values such as 0644 and yes mean the same.
func yamlDocuments(text string) (documents []document, _ error) {
	line := 1
	for _, part := range separator.Split(text, -1) {
		converted, err := yaml.YAMLToJSONStrict([]byte(part))
		if err != nil {
			return nil, yamlError(err, part, line)
		}
		if string(converted) != "null" {
			blank := len(part) - len(strings.TrimLeft(part, "\n"))
			documents = append(documents, document{line: line + blank, json: converted})
		}
		line += strings.Count(part, "\n")
	}
	return documents, nil
}

var located = regexp.MustCompile(`line (\d+): (.*)`)

// yamlError counts from the start of the file. It drops the parser's words where they could quote a value.
func yamlError(err error, part string, firstLine int) error {
	match := located.FindStringSubmatch(err.Error())
	if match == nil {
		return fmt.Errorf("line %d: the document that starts here is not valid YAML; put a value that starts with * & ! or @ in quotes", firstLine)
	}
	within, _ := strconv.Atoi(match[1]) // the pattern has only digits
	line, lines := firstLine+within-1, strings.Split(part, "\n")
	// The parser may blame the line before the tab.
	for i := within - 1; i < min(within+1, len(lines)); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return fmt.Errorf("line %d: is indented with a tab; YAML takes only spaces", firstLine+i)
		}
	}
	return fmt.Errorf("line %d: %s", line, match[2])
}

func jsonDocuments(text string) (documents []document, _ error) {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:offset], "\n") }
	decoder := json.NewDecoder(strings.NewReader(text))
	for decoder.More() {
		d := document{line: lineAt(decoder.InputOffset())}
		err := decoder.Decode(&d.json)
		if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
			return nil, fmt.Errorf("line %d: is not valid JSON", lineAt(min(syntax.Offset, int64(len(text)))))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: the JSON that starts here is cut off", d.line)
		}
		documents = append(documents, d)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: is not valid JSON", lineAt(decoder.InputOffset()))
	}
	return documents, nil
}
