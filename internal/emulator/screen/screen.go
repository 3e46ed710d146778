// Package screen draws a text console, as a stamp's screenshot of a VM shows one.
package screen

import (
	"bytes"
	"image"
	"slices"

	"golang.org/x/image/bmp"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The size of a screenshot, in pixels.
const (
	Width  = 1024
	Height = 768
)

// BMP returns a picture of the lines, white on black. Long lines wrap, and early ones scroll off the top.
func BMP(lines []string) []byte {
	face := basicfont.Face7x13
	var rows []string
	for _, line := range lines {
		for row := range slices.Chunk([]rune(line), Width/face.Advance) {
			rows = append(rows, string(row))
		}
	}
	rows = rows[max(0, len(rows)-Height/face.Height):]

	picture := image.NewGray(image.Rect(0, 0, Width, Height))
	pen := font.Drawer{Dst: picture, Src: image.White, Face: face}
	for i, row := range rows {
		pen.Dot = fixed.P(0, i*face.Height+face.Ascent)
		pen.DrawString(row)
	}
	var file bytes.Buffer
	_ = bmp.Encode(&file, picture) // a buffer takes every write
	return file.Bytes()
}
