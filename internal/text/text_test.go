package text

import (
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/text/texttest"
)

func TestEverySaveReadsTheSame(t *testing.T) {
	for how, data := range texttest.Saves("one\ntwo é 😀") {
		decoded, err := Decode(data)
		require.NoError(t, err, how)
		assert.Equal(t, "one\ntwo é 😀", Trim(decoded), how)
	}
}

func TestWhatWouldBeMisreadIsRefused(t *testing.T) {
	for how, data := range map[string]string{
		"Windows-1252":                "caf\xe9",
		"the same after a UTF-8 mark": "\xef\xbb\xbfcaf\xe9",
		"UTF-16 that is cut off":      "\xff\xfea\x00b",
		"UTF-16 without a mark":       "a\x00b\x00",
		"UTF-32":                      "\xff\xfe\x00\x00a\x00\x00\x00",
	} {
		_, err := Decode([]byte(data))
		require.ErrorContains(t, err, "with a byte order mark; save it again as UTF-8", how)
	}

	huge := filepath.Join(t.TempDir(), "huge")
	require.NoError(t, os.WriteFile(huge, nil, 0o600))
	require.NoError(t, os.Truncate(huge, 1<<34))
	_, err := ReadFile(huge)
	require.ErrorContains(t, err, "larger than the limit of 1 MiB")
}

func TestAJSONErrorQuotesNothing(t *testing.T) {
	_, err := SecretJSON[map[string]string]("{\n\"password\": hunter2}")
	require.EqualError(t, err, "is not JSON: it breaks off or goes wrong on line 2, at byte 15")
}

func FuzzDecode(f *testing.F) {
	for _, data := range texttest.Saves("a\nb") {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if decoded, err := Decode(data); err == nil {
			assert.True(t, utf8.ValidString(decoded))
			assert.NotContains(t, decoded, "\r")
		}
	})
}
