package vhd

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/redact"
	"github.com/openshift-azurestack/openshift-azurestack/internal/text"
)

// source is an image's bytes as they are stored, compressed or not.
type source struct {
	io.ReadCloser
	// size is -1 if the server does not tell.
	size int64
	// version changes whenever the bytes may have. Empty, nothing vouches for them.
	version string
	// local says that reading it all costs no download.
	local bool
	// tail returns the last FooterSize bytes, or nil if the server does not give them apart from the rest.
	tail func() []byte
}

func open(ctx context.Context, client *http.Client, location string) (*source, error) {
	if err := checkName(redact.URL(location)); err != nil {
		return nil, err
	}
	if strings.Contains(location, "://") {
		return openURL(ctx, client, location)
	}
	return openFile(text.ExpandHome(location))
}

// credentialParameter matches the parts of a query that grant access, and do not choose the file:
// those of a SAS, of a user delegation SAS, and of other stores' signed links.
var credentialParameter = regexp.MustCompile(`(?i)^(` +
	`sig|sv|ss|srt|sp|st|se|sip|spr|si|sr|sdd|ses|` +
	`skoid|sktid|skt|ske|sks|skv|saoid|suoid|scid|` +
	`x-amz-.+|x-goog-.+|.*(signature|token|expires))$`)

// SameFile reports whether two locations differ at most in their credentials, as they do after a SAS is renewed.
func SameFile(a, b string) bool { return withoutCredentials(a) == withoutCredentials(b) }

// Fingerprint is the same for two locations if they are the SameFile, and holds no secret.
func Fingerprint(location string) string { return fingerprint(withoutCredentials(location)) }

func withoutCredentials(location string) string {
	u, err := url.Parse(location)
	if err != nil || u.Host == "" {
		return location
	}
	query := u.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return credentialParameter.MatchString(name) })
	u.User, u.RawQuery = nil, query.Encode()
	return u.String()
}

func openFile(path string) (*source, error) {
	file, err := os.Open(path)
	if err != nil {
		// Without the path, which may be a signed URL that has lost its scheme.
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, errors.New("is not a regular file")
	}
	// Copies keep their times, so the end counts too: a gzip has its CRC there, a VHD its unique ID.
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-FooterSize), FooterSize))
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	version := fmt.Sprintf("%d %d %x", info.Size(), info.ModTime().UnixNano(), sha256.Sum256(tail))
	return &source{ReadCloser: file, size: info.Size(), version: version, local: true, tail: func() []byte { return tail }}, nil
}
