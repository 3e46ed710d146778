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
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// MaxFileSize is far above any real key, CA bundle or pull secret.
const MaxFileSize = 1 << 20

const byteOrderMark = "\ufeff"

var lineEndings = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode returns data as UTF-8 with Unix line endings.
func Decode(data []byte) (string, error) {
	if wide, width := wideEncoding(data); wide != nil {
		if len(data)%width != 0 {
			return "", errors.New("ends in the middle of a character; save it again as UTF-8")
		}
		var err error
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return "", fmt.Errorf("cannot be decoded; save it again as UTF-8: %w", err)
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("is neither UTF-8 nor UTF-16 text; save it again as UTF-8")
	}
	return lineEndings.Replace(strings.TrimLeft(string(data), byteOrderMark)), nil
}

// wideEncoding knows UTF-16 and UTF-32 by their mark, and unmarked UTF-16 by
// the zero byte of a leading ASCII character.
func wideEncoding(data []byte) (_ encoding.Encoding, width int) {
	switch {
	case len(data) < 2:
		return nil, 0
	case bytes.HasPrefix(data, []byte{0xff, 0xfe, 0, 0}):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), 4
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 2
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 2
	}
	return nil, 0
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
