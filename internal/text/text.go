// Package text reads files as people save them: with a byte order mark, with
// CRLF, or as the UTF-16 that Windows PowerShell writes by default.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is far above any real key, CA bundle or pull secret.
const MaxFileSize = 1 << 20

const byteOrderMark = "\ufeff"

var lineEndings = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode returns data as UTF-8 with Unix line endings. It takes UTF-16 only with a byte order mark.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.ContainsAny(decoded, "\x00\ufffd") {
		return "", errors.New("is neither UTF-8 nor whole UTF-16 with a byte order mark; save it again as UTF-8")
	}
	return lineEndings.Replace(strings.TrimLeft(string(decoded), byteOrderMark)), nil
}

// Trim removes what pasting leaves around a value.
func Trim(s string) string {
	return strings.Trim(s, " \t\r\n\u00a0\u200b"+byteOrderMark)
}

// ExpandHome resolves a leading "~/", which no shell has done for a path in a stack file.
func ExpandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~/")
	home, err := os.UserHomeDir()
	if !found || err != nil {
		return path
	}
	return filepath.Join(home, rest)
}

// ReadBytes reads a small file, and refuses a large one without reading it all.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(ExpandHome(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxFileSize>>20)
	}
	return data, nil
}

// ReadFile reads and decodes a small text file.
func ReadFile(path string) (string, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	decoded, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", path, err)
	}
	return decoded, nil
}
