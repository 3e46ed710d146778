package stamp

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	slowEndpoint = "https://management.test"
	slowVM       = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/vm"
)

// slowCreate is an ARM whose one operation takes a set time.
type slowCreate struct {
	ends       time.Time
	retryAfter func() string
	// asked holds the time of the PUT, and of each look at its operation.
	asked []time.Time
}

func (s *slowCreate) Do(request *http.Request) (*http.Response, error) {
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Request: request}
	body := `{"status": "Succeeded"}`
	if request.Method == http.MethodPut {
		response.StatusCode = http.StatusCreated
		response.Header.Set("Azure-AsyncOperation", slowEndpoint+"/operation")
	}
	if request.Method == http.MethodPut || request.URL.Path == "/operation" {
		s.asked = append(s.asked, time.Now())
	}
	if time.Now().Before(s.ends) {
		body = `{"status": "InProgress"}`
		response.Header.Set("Retry-After", s.retryAfter())
	}
	response.Body = io.NopCloser(strings.NewReader(body))
	return response, nil
}

func (s *slowCreate) put(ctx context.Context) error {
	c := &Client{Environment: Environment{ARM: slowEndpoint}}
	c.pipeline = runtime.NewPipeline(userAgent, userAgentVersion, runtime.PipelineOptions{}, &policy.ClientOptions{Transport: s})
	return c.Put(ctx, slowVM, struct{}{}, Precondition{})
}

func TestAnOperationIsReadLessOftenAsItAges(t *testing.T) {
	always := func(value string) func() string { return func() string { return value } }
	for _, tc := range []struct {
		name       string
		lasts      time.Duration
		retryAfter func() string
		reads      int
		// leastPause is what Retry-After demands, and latest how soon after its end the operation must be seen to have ended.
		leastPause, latest time.Duration
	}{
		{name: "ten minutes", lasts: 10 * time.Minute, retryAfter: always(""), reads: 25, latest: time.Minute},
		{name: "ten minutes, told to wait 10 s", lasts: 10 * time.Minute, retryAfter: always("10"), reads: 20, leastPause: 10 * time.Second, latest: time.Minute},
		{name: "ten minutes, told to wait 150 s", lasts: 10 * time.Minute, retryAfter: always("150"), reads: 4, leastPause: 150 * time.Second},
		{
			name: "ten minutes, told to wait until a date", lasts: 10 * time.Minute, reads: 5, leastPause: 2 * time.Minute,
			retryAfter: func() string { return time.Now().Add(2 * time.Minute).UTC().Format(http.TimeFormat) },
		},
		{name: "twenty seconds", lasts: 20 * time.Second, retryAfter: always(""), reads: 5},
		{name: "twenty seconds, told nonsense", lasts: 20 * time.Second, retryAfter: always("-1"), reads: 5},
		{name: "three seconds, told to wait 1 s", lasts: 3 * time.Second, retryAfter: always("1"), reads: 3, leastPause: time.Second},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				arm := &slowCreate{ends: time.Now().Add(tc.lasts), retryAfter: tc.retryAfter}
				require.NoError(t, arm.put(t.Context()))
				assert.Len(t, arm.asked[1:], tc.reads)
				assert.WithinRange(t, time.Now(), arm.ends, arm.ends.Add(tc.latest))
				for i, at := range arm.asked[1:] {
					assert.GreaterOrEqual(t, at.Sub(arm.asked[i]), tc.leastPause)
				}
			})
		})
	}
}

func TestCancellingEndsTheWaitForAnOperationAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		arm := &slowCreate{ends: began.Add(time.Hour), retryAfter: func() string { return "600" }}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		require.ErrorIs(t, arm.put(ctx), context.DeadlineExceeded)
		assert.Equal(t, time.Minute, time.Since(began))
	})
}
