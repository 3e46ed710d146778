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
	_, err := Decode([]byte("caf\xe9 in Windows-1252"))
	require.ErrorContains(t, err, "save it again as UTF-8")
	_, err = Decode([]byte("\xff\xfea\x00b"))
	require.ErrorContains(t, err, "middle of a character")

	huge := filepath.Join(t.TempDir(), "huge")
	require.NoError(t, os.WriteFile(huge, nil, 0o600))
	require.NoError(t, os.Truncate(huge, 1<<34))
	_, err = ReadFile(huge)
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
