package vhd

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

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
	if err := checkName(Display(location)); err != nil {
		return nil, err
	}
	if strings.Contains(location, "://") {
		return openURL(ctx, client, location)
	}
	return openFile(text.ExpandHome(location))
}

// Display returns a location without the password or signature that a URL may carry.
func Display(location string) string {
	scheme, rest, isURL := strings.Cut(location, "://")
	if !isURL {
		return location
	}
	rest, _, _ = strings.Cut(rest, "?")
	if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
		rest = rest[strings.LastIndex(host, "@")+1:]
	}
	return scheme + "://" + rest
}

func openFile(path string) (*source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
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
