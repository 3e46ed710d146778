package stamp

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
)

const (
	// shortestPoll applies where the stamp sends no Retry-After.
	shortestPoll = 5 * time.Second
	longestPoll  = time.Minute
	// pollsPerAge makes an operation's end be noticed at most a fifth late.
	pollsPerAge = 5
)

// await follows an operation to its end. It asks less often as the operation ages: a VM's
// create lasts until the guest has booted, and a subscription has a budget of reads.
func (c *Client) await(ctx context.Context, response *http.Response) error {
	poller, err := runtime.NewPoller[struct{}](response, c.pipeline, nil)
	if err != nil {
		return err
	}
	began := time.Now()
	pause := retryAfter(response)
	for !poller.Done() {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
		response, err = poller.Poll(ctx) //nolint:bodyclose // the poller has read it
		if err != nil {
			return err
		}
		pause = max(cmp.Or(retryAfter(response), shortestPoll), min(time.Since(began)/pollsPerAge, longestPoll))
	}
	_, err = poller.Result(ctx)
	return err
}

// retryAfter returns zero unless the reply asks for a pause, in seconds or until a date.
func retryAfter(response *http.Response) time.Duration {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(value); err == nil {
		return max(time.Duration(seconds)*time.Second, 0)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
