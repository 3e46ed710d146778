package arm

import (
	"fmt"
	"net/http"
)

// Error is a refusal in ARM's form.
type Error struct {
	Status  int     `json:"-"`
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Details []Error `json:"details,omitempty"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

func refuse(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func bad(code, format string, args ...any) *Error {
	return refuse(http.StatusBadRequest, code, format, args...)
}

func conflict(code, format string, args ...any) *Error {
	return refuse(http.StatusConflict, code, format, args...)
}

func invalid(format string, args ...any) *Error { return bad("InvalidParameter", format, args...) }

func immutable(property string) *Error {
	return conflict("PropertyChangeNotAllowed", "Changing property '%s' is not allowed.", property)
}

func dangling(id string) *Error {
	return bad("InvalidResourceReference", "Resource %s was not found. Please make sure that it exists.", id)
}

func notFound(id string) *Error {
	return refuse(http.StatusNotFound, "ResourceNotFound", "The resource '%s' was not found.", id)
}
