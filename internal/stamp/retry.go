package stamp

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

var (
	passingStatuses = []int{
		http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
	}
	// passingCodes come with a status that azcore takes as final.
	passingCodes = []string{"AnotherOperationInProgress", "NicReservedForAnotherVm", "ExpiredAuthenticationToken"}
	// passingFailures end an operation that another try may finish.
	passingFailures = []string{"Canceled", "InternalServerError", "InternalOperationError", "RetryableError"}
)

// patientRetries lasts about eight minutes, which outlasts the three for which a NIC stays reserved.
func patientRetries() policy.RetryOptions {
	return policy.RetryOptions{
		MaxRetries:    10,
		RetryDelay:    250 * time.Millisecond,
		MaxRetryDelay: 10 * time.Minute,
		TryTimeout:    3 * time.Minute,
		ShouldRetry:   isPassing,
	}
}

// transferRetries sets no limit on a try, since a blob's size is large against any. The transport ends one that stalls.
func transferRetries() policy.RetryOptions {
	options := patientRetries()
	options.TryTimeout = 0
	return options
}

// briefLimit is how long a request waits where a quick failure is worth more than a late answer.
const briefLimit = 20 * time.Second

// briefRetries is for first contact, where a wrong setting is likelier than a busy stamp.
func briefRetries() policy.RetryOptions {
	return policy.RetryOptions{MaxRetries: 4, RetryDelay: 50 * time.Millisecond, TryTimeout: briefLimit, ShouldRetry: isPassing}
}

func isPassing(response *http.Response, err error) bool {
	if err != nil {
		return !transport.Untrusted(err)
	}
	return slices.Contains(passingStatuses, response.StatusCode) ||
		response.StatusCode >= http.StatusBadRequest && slices.Contains(passingCodes, readError(response).Code)
}

// Reconcile runs a read-then-write step again while it loses to another
// writer, or its operation fails for a passing cause.
func Reconcile(ctx context.Context, step func() error) error {
	const tries = 10
	var err error
	for range tries {
		err = retryFailedOperations(ctx, step)
		if !HasStatus(err, http.StatusPreconditionFailed) {
			break
		}
	}
	return err
}

func retryFailedOperations(ctx context.Context, operation func() error) error {
	const tries = 4
	for try := 1; ; try++ {
		err := operation()
		failure, ok := errors.AsType[*Error](err)
		if !ok || try == tries || ctx.Err() != nil || !slices.Contains(passingFailures, failure.Code) {
			return err
		}
	}
}

// Impatient makes requests under the returned context give up in seconds, unless their bytes are moving.
func Impatient(ctx context.Context) context.Context {
	options := briefRetries()
	options.TryTimeout = 0
	return policy.WithRetryOptions(transport.WithStallLimit(ctx, briefLimit), options)
}

// ReportStalls makes blob requests under the returned context fail with transport.ErrStalled
// at the first stall, for a caller that will send less at once before it tries again.
func ReportStalls(ctx context.Context) context.Context {
	options := transferRetries()
	options.ShouldRetry = func(response *http.Response, err error) bool {
		return !errors.Is(err, transport.ErrStalled) && isPassing(response, err)
	}
	return policy.WithRetryOptions(ctx, options)
}
