package text

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// SecretJSON decodes a document that holds secrets. Unlike those of
// encoding/json, its errors quote nothing from the document.
func SecretJSON[T any](document string) (T, error) {
	var value T
	err := json.Unmarshal([]byte(document), &value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.ContainsAny(document, "“”") {
			return value, errors.New("is not JSON: it has curly quotes, as a word processor leaves them")
		}
		line := 1 + strings.Count(document[:min(int(syntax.Offset), len(document))], "\n")
		return value, fmt.Errorf("is not JSON: it breaks off or goes wrong on line %d, at byte %d", line, syntax.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return value, fmt.Errorf("has the wrong kind of value at %q", mismatch.Field)
	}
	if err != nil {
		return value, errors.New("is not a JSON object")
	}
	return value, nil
}
