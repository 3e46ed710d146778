package installer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/openshift-azurestack/openshift-azurestack/internal/userfile"
)

// userObjects returns all of the administrator's.
func (r Request) userObjects() ([]userfile.Object, error) {
	own, problems := userfile.Parse(r.Manifests)
	mirrored, more := userfile.Parse(r.MirrorResources)
	return slices.Concat(own.Objects, mirrored.Objects), errors.Join(slices.Concat(problems, more)...)
}

// addUsers comes last, so that the administrator's objects do not suffer our edits. Bootstrap
// takes one object from each file, and of two for the same object it keeps whichever comes first.
func (r Request) addUsers(dir folder) error {
	objects, err := r.userObjects()
	if err != nil {
		return err
	}
	files, err := dir.index()
	if err != nil {
		return err
	}
	for i, o := range userfile.ForBootstrap(objects) {
		if file := files[o.ID()]; file != "" {
			err = overlay(dir, file, o)
		} else {
			err = dir.writeYAML(fmt.Sprintf("%s%04d-%s.yaml", userfile.BootstrapPrefix, i, strings.ToLower(o.Kind)), o.JSON)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", o.Source, err)
		}
	}
	return nil
}

// overlay keeps the installer's fields that the manifest does not name, as applying it to a live
// cluster would. Without them, a manifest for a private cluster's router would make that public.
func overlay(dir folder, file string, o userfile.Object) error {
	installers, err := dir.manifest(file)
	if err != nil {
		return err
	}
	document, err := installers.MarshalJSON()
	if err != nil {
		return err
	}
	merged, err := jsonpatch.MergePatch(document, o.JSON)
	if err != nil {
		return err
	}
	return dir.writeYAML(file, json.RawMessage(merged))
}

// index maps the ID of each object in the folder to its file.
func (f folder) index() (map[string]string, error) {
	files := map[string]string{}
	for _, name := range f.glob("manifests/*", "openshift/*") {
		data, err := f.read(name)
		if err != nil {
			return nil, err
		}
		// A file that is no manifest stands in the way of none.
		if objects, _ := userfile.ParseFile(name, string(data)); len(objects) == 1 {
			files[objects[0].ID()] = name
		}
	}
	return files, nil
}
