package screen

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"
)

func TestAScreenshotIsABitmapWithTheTextInIt(t *testing.T) {
	picture, err := bmp.Decode(bytes.NewReader(BMP([]string{"no such host"})))
	require.NoError(t, err)
	assert.Equal(t, image.Rect(0, 0, Width, Height), picture.Bounds())
	assert.False(t, bytes.Equal(BMP(nil), BMP([]string{"no such host"})))
}

func TestLongLinesWrapAndEarlyOnesScrollOff(t *testing.T) {
	long := strings.Repeat("x", 200)
	assert.False(t, bytes.Equal(BMP([]string{long + "a"}), BMP([]string{long + "b"})), "the end of a long line shows")
	full := slices.Repeat([]string{"retrying"}, 100)
	assert.True(t, bytes.Equal(BMP(full), BMP(append([]string{"first"}, full...))), "the first line is gone")
	assert.False(t, bytes.Equal(BMP(full), BMP(append(full, "last"))), "the last line shows")
}
