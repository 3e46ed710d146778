package stamp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

// Error is a refusal by the stamp, or an operation that ended badly.
type Error struct {
	Method, Path string
	// Status is that of the last reply, and so 200 for an operation that failed later.
	Status        int
	Code, Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s %s: %s: %s", e.Method, e.Path, cmp.Or(e.Code, http.StatusText(e.Status)), e.Message)
}

// HasStatus reports whether the stamp answered with this HTTP status.
func HasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Status == status
}

// HasCode reports whether the stamp answered with this error code.
func HasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// IsNotFound reports whether a resource is gone. A missing subscription does
// not count: with the wrong credentials, everything would seem deleted.
func IsNotFound(err error) bool {
	return HasStatus(err, http.StatusNotFound) && !HasCode(err, "SubscriptionNotFound")
}

type errorBody struct {
	Code    string      `json:"code"`
	Message string      `json:"message"`
	Details []errorBody `json:"details"`
}

// readError reads {"error": {...}}, the bare form that some of a stamp's services send, or a blob's XML.
func readError(response *http.Response) errorBody {
	var body struct {
		errorBody
		Error  *errorBody `json:"error"`
		Status string     `json:"status"`
	}
	if runtime.UnmarshalAsJSON(response, &body) != nil {
		var blob struct{ Code, Message string }
		_ = runtime.UnmarshalAsXML(response, &blob) // anything else has only its status to tell
		message, _, _ := strings.Cut(blob.Message, "\n")
		return errorBody{Code: blob.Code, Message: message}
	}
	found := *cmp.Or(body.Error, &body.errorBody)
	found.Code = cmp.Or(found.Code, body.Status)
	return found
}

// describe turns azcore's many-line errors into one line.
func describe(method, path string, err error) error {
	if err == nil {
		return nil
	}
	refusal, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		return fmt.Errorf("%s %s: %w", method, path, transport.Cause(err))
	}
	body := readError(refusal.RawResponse)
	for _, detail := range body.Details {
		body.Message += " (" + detail.Code + ": " + detail.Message + ")"
	}
	return &Error{
		Method:  method,
		Path:    path,
		Status:  refusal.StatusCode,
		Code:    cmp.Or(body.Code, refusal.ErrorCode),
		Message: cmp.Or(body.Message, refusal.RawResponse.Status),
	}
}
