// Package texttest saves a text in the ways that people and Windows do.
package texttest

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Saves returns the files that must all be read as s, by how they were saved.
func Saves(s string) map[string][]byte {
	crlf := strings.ReplaceAll(s, "\n", "\r\n") + "\r\n"
	wide := func(order binary.AppendByteOrder, s string) (data []byte) {
		for _, unit := range utf16.Encode([]rune(s)) {
			data = order.AppendUint16(data, unit)
		}
		return data
	}
	return map[string][]byte{
		"as it is":                   []byte(s),
		"with blank lines around it": []byte("\n" + s + "\n\n"),
		"with CRLF":                  []byte(crlf),
		"by Notepad, with a BOM":     []byte("\ufeff" + crlf),
		"by PowerShell, as UTF-16":   wide(binary.LittleEndian, "\ufeff"+crlf),
		"as UTF-16, big-endian":      wide(binary.BigEndian, "\ufeff"+crlf),
	}
}
