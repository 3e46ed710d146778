package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/tests/corpus"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
)

// operation is an OpenAPI operation that takes a body.
type operation struct {
	method, version string
	path            *regexp.Regexp
	schema          string
}

type swagger struct {
	operations []operation
	compiler   *jsonschema.Compiler
}

func loadSwagger(t *testing.T) *swagger {
	s := &swagger{compiler: jsonschema.NewCompiler()}
	s.compiler.DefaultDraft(jsonschema.Draft4)
	require.NoError(t, filepath.WalkDir(corpus.Path(t, "SWAGGER_DIR"), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var document struct {
			Info  struct{ Version string }
			Paths map[string]map[string]json.RawMessage
		}
		if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &document); err != nil {
			return err
		}
		for path, methods := range document.Paths {
			pattern := regexp.MustCompile("(?i)^" + regexp.MustCompile(`\\\{\w+\\\}`).ReplaceAllString(regexp.QuoteMeta(path), "[^/]+") + "$")
			for method, raw := range methods {
				ref := bodySchema(raw)
				if ref == "" {
					continue
				}
				schema := file + ref
				if !strings.HasPrefix(ref, "#") {
					schema = filepath.Dir(file) + "/" + strings.TrimPrefix(ref, "./")
				}
				s.operations = append(s.operations, operation{method: strings.ToUpper(method), version: document.Info.Version, path: pattern, schema: schema})
			}
		}
		return nil
	}))
	return s
}

func bodySchema(operation json.RawMessage) (ref string) {
	var parsed struct {
		Parameters []struct {
			Schema struct {
				Ref string `json:"$ref"`
			}
		}
	}
	_ = json.Unmarshal(operation, &parsed) // a path's shared parameters are a list, and have no body
	for _, parameter := range parsed.Parameters {
		ref += parameter.Schema.Ref
	}
	return ref
}

func (s *swagger) validate(r rig.Request) error {
	u, err := url.Parse(r.URL)
	if err != nil {
		return err
	}
	body, err := jsonschema.UnmarshalJSON(bytes.NewReader(r.Body))
	if err != nil {
		return err
	}
	for _, op := range s.operations {
		if op.method == r.Method && op.version == u.Query().Get("api-version") && op.path.MatchString(u.Path) {
			schema, err := s.compiler.Compile(op.schema)
			if err != nil {
				return err
			}
			if unknown := unknownFields(schema, body, ""); len(unknown) > 0 {
				return fmt.Errorf("unknown fields %v", unknown)
			}
			return schema.Validate(body)
		}
	}
	return fmt.Errorf("no document has %s %s", r.Method, r.URL)
}

// flatten gathers a schema's references and ancestors.
func flatten(schema *jsonschema.Schema) []*jsonschema.Schema {
	all := []*jsonschema.Schema{schema}
	for _, part := range append([]*jsonschema.Schema{schema.Ref}, schema.AllOf...) {
		if part != nil {
			all = append(all, flatten(part)...)
		}
	}
	return all
}

// unknownFields closes every object, which the documents leave open.
func unknownFields(schema *jsonschema.Schema, value any, path string) (unknown []string) {
	parts := flatten(schema)
	switch v := value.(type) {
	case []any:
		for _, part := range parts {
			if items, ok := part.Items.(*jsonschema.Schema); ok {
				for _, item := range v {
					unknown = append(unknown, unknownFields(items, item, path+"[]")...)
				}
			}
		}
	case map[string]any:
		for key, field := range v {
			known := false
			for _, part := range parts {
				known = known || part.AdditionalProperties != nil
				if part.Properties[key] != nil {
					known, unknown = true, append(unknown, unknownFields(part.Properties[key], field, path+"."+key)...)
				}
			}
			if !known {
				unknown = append(unknown, path+"."+key)
			}
		}
	}
	return unknown
}

func checkBodies(t *testing.T, requests []rig.Request) {
	documents, checked := loadSwagger(t), 0
	for _, r := range requests {
		if r.Body != nil {
			checked++
			require.NoError(t, documents.validate(r), "%s %s", r.Method, r.URL)
		}
	}
	assert.Greater(t, checked, 20)
}

func TestTheOpenAPICheckCanFail(t *testing.T) {
	t.Parallel()
	documents := loadSwagger(t)
	probe := "https://management.test" + rig.ID("g", "Microsoft.Network/loadBalancers", "lb") + "?api-version=2018-11-01"
	for fields, want := range map[string]string{
		`"protocol":"Tcp","port":1,"probeThreshold":1`: "unknown fields [.properties.probes[].properties.probeThreshold]",
		`"protocol":"Quic","port":1`:                   "must be one of",
		`"protocol":"Tcp"`:                             "missing property 'port'",
	} {
		body := `{"properties":{"probes":[{"properties":{` + fields + `}}]}}`
		assert.ErrorContains(t, documents.validate(rig.Request{Method: "PUT", URL: probe, Body: []byte(body)}), want)
	}
}
