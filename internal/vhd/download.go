package vhd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

// downloadTries counts attempts in a row that bring no byte.
const downloadTries = 6

// download reads a URL, and continues by range when the connection drops or stalls.
type download struct {
	ctx    context.Context
	client *http.Client
	url    string

	body      io.ReadCloser
	offset    int64
	size      int64
	validator string
}

func openURL(ctx context.Context, client *http.Client, url string) (*source, error) {
	httpsOnly := *client
	httpsOnly.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != "https" || len(via) >= 10 {
			return backoff.Permanent(errors.New("redirects in a loop, or to plain http"))
		}
		// Go would tell the next server the last URL, with its SAS.
		next.Header.Del("Referer")
		return nil
	}
	d := &download{ctx: ctx, client: &httpsOnly, url: url}
	if _, err := retry(ctx, func() (int, error) { return 0, d.connect() }); err != nil {
		return nil, err
	}
	s := &source{ReadCloser: d, size: d.size}
	s.tail = func() []byte { return d.tail(s.size) }
	if d.validator != "" {
		s.version = fmt.Sprintf("%s %d %s", redact.URL(url), d.size, d.validator)
	}
	return s, nil
}

func retry(ctx context.Context, attempt func() (int, error)) (int, error) {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.Multiplier = 100*time.Millisecond, 2.5
	return backoff.Retry(ctx, attempt, backoff.WithBackOff(pause), backoff.WithMaxTries(downloadTries))
}

func (d *download) Read(p []byte) (int, error) {
	n, err := d.readOnce(p)
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	return retry(d.ctx, func() (int, error) {
		d.body.Close()
		if err := d.connect(); err != nil {
			return 0, err
		}
		n, err := d.readOnce(p)
		if n == 0 && err != nil && !errors.Is(err, io.EOF) {
			// Not wrapped: a cut-off download must not pass for a cut-off gzip.
			return 0, fmt.Errorf("the download keeps breaking off at byte %d: %s", d.offset, err.Error())
		}
		return n, nil
	})
}

// readOnce holds an error back while there are bytes to deliver; the body repeats it.
func (d *download) readOnce(p []byte) (int, error) {
	n, err := d.body.Read(p)
	d.offset += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func (d *download) Close() error { return d.body.Close() }

// tail asks for the last bytes in a request of its own.
func (d *download) tail(size int64) []byte {
	start := size - FooterSize
	request, err := http.NewRequestWithContext(d.ctx, http.MethodGet, d.url, nil)
	if err != nil || start < 0 {
		return nil
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", start))
	response, err := d.client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if response.Header.Get("Content-Range") != fmt.Sprintf("bytes %d-%d/%d", start, size-1, size) {
		return nil
	}
	tail := make([]byte, FooterSize)
	if _, err := io.ReadFull(response.Body, tail); err != nil {
		return nil
	}
	return tail
}

// connect opens a body that starts at d.offset.
func (d *download) connect() error {
	request, err := http.NewRequestWithContext(d.ctx, http.MethodGet, d.url, nil)
	if err != nil {
		return backoff.Permanent(errors.New("is not a valid URL"))
	}
	if d.offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.offset))
	}
	response, err := d.client.Do(request)
	if transport.Untrusted(err) {
		return backoff.Permanent(fmt.Errorf("has an untrusted certificate (%w); add its CA to stamp.caBundle", transport.Cause(err)))
	}
	if err != nil {
		return fmt.Errorf("cannot be reached (%w); on a disconnected site, give a local file", transport.Cause(err))
	}
	if err := d.accept(response); err != nil {
		response.Body.Close()
		return err
	}
	d.body = response.Body
	return nil
}

func (d *download) accept(response *http.Response) error {
	status, header := response.StatusCode, response.Header
	validator := cmp.Or(header.Get("ETag"), header.Get("Last-Modified"))
	switch {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return fmt.Errorf("answers %s", response.Status)
	case status != http.StatusOK && status != http.StatusPartialContent:
		return backoff.Permanent(fmt.Errorf("answers %s", response.Status))
	case d.offset == 0:
		d.size, d.validator = response.ContentLength, validator
		if err := checkName(response.Request.URL.Path); err != nil {
			return backoff.Permanent(err)
		}
		return nil
	case validator != d.validator:
		return backoff.Permanent(errors.New("changed on the server during the download; run again"))
	case status == http.StatusOK: // the server knows no ranges
		_, err := io.CopyN(io.Discard, response.Body, d.offset)
		if err != nil {
			return fmt.Errorf("the download keeps breaking off: %s", err.Error())
		}
		return nil
	case !strings.HasPrefix(header.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.offset)):
		return backoff.Permanent(errors.New("answers with another range than was asked for"))
	}
	return nil
}
