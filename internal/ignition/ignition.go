// Package ignition edits Ignition configs. It is pure: no files, no network.
package ignition

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/coreos/ignition/v2/config"
	"github.com/coreos/ignition/v2/config/util"
	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/vincent-petithory/dataurl"
)

// specVersion is what every known installer writes, and so what every RHCOS reads.
const specVersion = "3.2.0"

// Config is a typed config that remembers its own spec version.
type Config struct {
	types.Config
}

// New returns an empty config.
func New() *Config {
	return &Config{Config: types.Config{Ignition: types.Ignition{Version: specVersion}}}
}

// Parse reads a config of any stable spec from 3.0 to 3.5. Its errors quote nothing: configs hold keys.
func Parse(raw []byte) (*Config, error) {
	version, _, err := util.GetConfigVersion(raw)
	if err != nil {
		return nil, fmt.Errorf("reading an Ignition config: %w", err)
	}
	parsed, _, err := v3_5.ParseCompatibleVersion(raw)
	if err != nil {
		return nil, fmt.Errorf("reading an Ignition %s config: %w", version, err)
	}
	parsed.Ignition.Version = version.String()
	return &Config{Config: parsed}, nil
}

// Marshal writes the config at its own spec version, and has Ignition's parser check the result.
func (c *Config) Marshal() ([]byte, error) {
	raw, err := json.Marshal(c.Config)
	if err != nil {
		return nil, err
	}
	raw, err = withoutEmptyObjects(raw)
	if err != nil {
		return nil, err
	}
	if _, report, err := config.Parse(raw); err != nil {
		return nil, fmt.Errorf("writing an Ignition config: %w: %s", err, report.String())
	}
	return raw, nil
}

// withoutEmptyObjects drops the {} that Go writes for unset structs, some of
// which older specs do not know.
func withoutEmptyObjects(raw json.RawMessage) (json.RawMessage, error) {
	switch raw[0] {
	case '[':
		var items []json.RawMessage
		err := json.Unmarshal(raw, &items)
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = withoutEmptyObjects(items[i])
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(items)
	case '{':
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(raw, &fields); err != nil {
			return nil, err
		}
		for key, value := range fields {
			pruned, err := withoutEmptyObjects(value)
			if err != nil {
				return nil, err
			}
			fields[key] = pruned
			if bytes.Equal(pruned, []byte("{}")) {
				delete(fields, key)
			}
		}
		return json.Marshal(fields)
	}
	return raw, nil
}

// ErrNoFile says that a config has no inline file at a path.
var ErrNoFile = errors.New("no such file in the Ignition config")

// File returns the contents of an inline file.
func (c *Config) File(path string) ([]byte, error) {
	i := c.fileIndex(path)
	if i < 0 || c.Storage.Files[i].Contents.Source == nil || util.NotEmpty(c.Storage.Files[i].Contents.Compression) {
		return nil, fmt.Errorf("%s: %w", path, ErrNoFile)
	}
	url, err := dataurl.DecodeString(*c.Storage.Files[i].Contents.Source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, ErrNoFile)
	}
	return url.Data, nil
}

// AddFile writes a file, over any that the image or the config has at that path.
func (c *Config) AddFile(path string, mode int, contents []byte) {
	c.Storage.Files = slices.DeleteFunc(c.Storage.Files, func(f types.File) bool { return f.Path == path })
	c.Storage.Files = append(c.Storage.Files, types.File{
		Node:          types.Node{Path: path, Overwrite: new(true)},
		FileEmbedded1: types.FileEmbedded1{Mode: &mode, Contents: inline(contents)},
	})
}

// ReplaceText replaces old in every inline file.
func (c *Config) ReplaceText(old, replacement string) {
	for i, file := range c.Storage.Files {
		if contents, err := c.File(file.Path); err == nil && bytes.Contains(contents, []byte(old)) {
			c.Storage.Files[i].Contents = inline(bytes.ReplaceAll(contents, []byte(old), []byte(replacement)))
		}
	}
}

func (c *Config) fileIndex(path string) int {
	return slices.IndexFunc(c.Storage.Files, func(f types.File) bool { return f.Path == path })
}

func inline(contents []byte) types.Resource {
	return types.Resource{Source: new("data:text/plain;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(contents))}
}
