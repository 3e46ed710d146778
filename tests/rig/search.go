package rig

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Decoded returns text, followed by what each run of base64 in it decodes to, however deeply they are nested.
func Decoded(text string) string {
	const shortest = 20
	notBase64 := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '+' && r != '/'
	}
	parts := []string{text}
	for run := range strings.FieldsFuncSeq(text, notBase64) {
		if len(run) >= shortest {
			data, _ := base64.RawStdEncoding.DecodeString(run) // up to the first fault
			parts = append(parts, Decoded(string(data)))
		}
	}
	return strings.Join(parts, "\n")
}

// ReadTrees returns every file below the folders, by path. It follows no link.
func ReadTrees(t testing.TB, folders ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := os.ReadFile(path)
			files[path] = string(data)
			return err
		}))
	}
	return files
}
