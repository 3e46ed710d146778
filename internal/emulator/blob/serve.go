package blob

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	sector      = 512
	pageSize    = 4 << 10
	maxPutPage  = 4 << 20
	maxPutBlob  = 256 << 20
	maxPageBlob = 1 << 40
)

var containerName = regexp.MustCompile(`^[a-z0-9](-?[a-z0-9]){2,62}$`)

var pageBuffers = sync.Pool{New: func() any { return new([maxPutPage]byte) }}

type failure struct {
	status        int
	Code, Message string
}

func invalid(code, why string) *failure {
	return &failure{status: http.StatusBadRequest, Code: code, Message: why}
}

func internal(err error) *failure {
	if err == nil {
		return nil
	}
	return &failure{status: http.StatusInternalServerError, Code: "InternalError", Message: err.Error()}
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("x-ms-version", cmp.Or(r.Header.Get("x-ms-version"), newestVersion))
	if f := s.serve(w, r); f != nil {
		w.Header().Set("x-ms-error-code", f.Code)
		w.Header().Set("Content-Type", "application/xml")
		w.WriteHeader(f.status)
		_ = xml.NewEncoder(w).EncodeElement(f, xml.StartElement{Name: xml.Name{Local: "Error"}})
	}
}

// Fetch is a VM's GET of a URL, made that much later than now.
func (s *Service) Fetch(u *url.URL, late time.Duration) ([]byte, error) {
	s.mu.Lock()
	f := s.authorize(&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{}}, addressOf(u.Host, u.Path), late)
	s.mu.Unlock()
	if f != nil {
		return nil, fmt.Errorf("%d %s", f.status, f.Message)
	}
	b, found := s.Stat(u)
	if !found {
		return nil, errors.New("404 The specified blob does not exist")
	}
	return s.ReadAt(b, 0, b.Size), nil
}

// serve holds the lock only around metadata, so that transfers run side by side.
func (s *Service) serve(w http.ResponseWriter, r *http.Request) *failure {
	s.mu.Lock()
	transfer, f := s.route(w, r)
	s.mu.Unlock()
	if f != nil || transfer == nil {
		return f
	}
	return transfer()
}

func (s *Service) route(w http.ResponseWriter, r *http.Request) (transfer func() *failure, _ *failure) {
	a := addressOf(r.Host, r.URL.Path)
	if f := s.authorize(r, a, 0); f != nil {
		return nil, f
	}
	container, b := s.find(a)
	query := r.URL.Query()
	operation := strings.TrimSpace(r.Method + " " + query.Get("restype") + query.Get("comp"))
	switch {
	case operation == "PUT container":
		return nil, s.createContainer(w, r, a, container)
	case container == nil:
		return nil, &failure{status: http.StatusNotFound, Code: "ContainerNotFound", Message: "The specified container does not exist."}
	case operation == "GET container" || operation == "HEAD container":
		return nil, nil
	case operation == "PUT":
		return func() *failure { return s.putBlob(w, r, container, a.blob) }, nil
	case b == nil:
		return nil, &failure{status: http.StatusNotFound, Code: "BlobNotFound", Message: "The specified blob does not exist."}
	}
	w.Header().Set("ETag", fmt.Sprintf(`"0x%X"`, b.Modified.UnixNano()))
	w.Header().Set("Last-Modified", b.Modified.UTC().Format(http.TimeFormat))
	switch operation {
	case "GET", "HEAD":
		return s.getBlob(w, r, *b), nil
	case "PUT page":
		return s.putPage(w, r, b)
	case "GET pagelist":
		listPages(w, b)
	case "PUT properties":
		size, f := s.pageBlobSize(r, b.Size)
		if f != nil {
			return nil, f
		}
		return nil, internal(s.resize(b, size))
	case "PUT metadata":
		b.Metadata = metadataOf(r)
	case "DELETE":
		s.remove(container, a.blob)
		w.WriteHeader(http.StatusAccepted)
	default:
		return nil, invalid("UnsupportedQueryParameter", "The emulator does not serve "+operation+".")
	}
	return nil, nil
}

func (s *Service) createContainer(w http.ResponseWriter, r *http.Request, a address, existing *Container) *failure {
	if existing != nil {
		return &failure{status: http.StatusConflict, Code: "ContainerAlreadyExists", Message: "The specified container already exists."}
	}
	if !containerName.MatchString(a.container) {
		return invalid("InvalidResourceName", "The specified resource name contains invalid characters.")
	}
	public := r.Header.Get("x-ms-blob-public-access") != ""
	s.Accounts[a.account].Containers[a.container] = &Container{Public: public, Blobs: map[string]*Blob{}}
	w.WriteHeader(http.StatusCreated)
	return nil
}

func (s *Service) putBlob(w http.ResponseWriter, r *http.Request, container *Container, name string) *failure {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPutBlob))
	if err != nil {
		return invalid("InvalidInput", err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	kind, size := r.Header.Get("x-ms-blob-type"), int64(len(data))
	if kind == Page {
		var f *failure
		size, f = s.pageBlobSize(r, 0)
		if f != nil {
			return f
		}
	} else if kind != Block {
		return invalid("InvalidHeaderValue", "x-ms-blob-type is missing or unsupported.")
	}
	b, err := s.create(container, name, kind, size, data)
	if err != nil {
		return internal(err)
	}
	b.Metadata = metadataOf(r)
	w.WriteHeader(http.StatusCreated)
	return nil
}

func (s *Service) pageBlobSize(r *http.Request, current int64) (int64, *failure) {
	size, err := strconv.ParseInt(r.Header.Get("x-ms-blob-content-length"), 10, 64)
	if err != nil || size < 0 || size%sector != 0 || size > maxPageBlob {
		return 0, invalid("InvalidHeaderValue", "x-ms-blob-content-length must be a multiple of 512, and at most 1 TB.")
	}
	if s.used()-current+size > s.capacity {
		return 0, &failure{status: http.StatusConflict, Code: "QuotaExceeded", Message: "The subscription's storage capacity is used up."}
	}
	return size, nil
}

func (s *Service) putPage(w http.ResponseWriter, r *http.Request, b *Blob) (func() *failure, *failure) {
	var start, last int64
	_, err := fmt.Sscanf(cmp.Or(r.Header.Get("x-ms-range"), r.Header.Get("Range")), "bytes=%d-%d", &start, &last)
	end := last + 1
	switch {
	case err != nil || b.Type != Page || r.Header.Get("x-ms-page-write") != "update" || end-start != r.ContentLength:
		return nil, invalid("InvalidHeaderValue", "Put Page needs a page blob, and a range as long as the body.")
	case end-start > maxPutPage || end <= start:
		return nil, &failure{status: http.StatusRequestEntityTooLarge, Code: "RequestBodyTooLarge", Message: "Put Page takes at most 4 MiB."}
	case start%pageSize != 0 || end > b.Size || end%pageSize != 0 && end != b.Size:
		return nil, &failure{status: http.StatusRequestedRangeNotSatisfiable, Code: "InvalidPageRange", Message: "The range must lie in the blob, on 4 KiB pages."}
	}
	return func() *failure {
		// The whole body first: a write is atomic.
		buffer, _ := pageBuffers.Get().(*[maxPutPage]byte)
		defer pageBuffers.Put(buffer)
		data := buffer[:end-start]
		if _, err := io.ReadFull(r.Body, data); err != nil {
			return invalid("InvalidInput", err.Error())
		}
		file, err := os.OpenFile(filepath.Join(s.dir, b.File), os.O_WRONLY, 0)
		if err != nil {
			return internal(err)
		}
		_, err = file.WriteAt(data, start)
		err = errors.Join(err, file.Close())
		if err != nil {
			return internal(err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		b.markWritten(start, end)
		w.WriteHeader(http.StatusCreated)
		return nil
	}, nil
}

func (s *Service) getBlob(w http.ResponseWriter, r *http.Request, b Blob) func() *failure {
	return func() *failure {
		file, err := s.Open(b)
		if err != nil {
			return internal(err)
		}
		defer file.Close()
		w.Header().Set("x-ms-blob-type", b.Type)
		w.Header().Set("Content-Type", "application/octet-stream")
		for key, value := range b.Metadata {
			w.Header().Set("x-ms-meta-"+key, value)
		}
		if wanted := r.Header.Get("x-ms-range"); wanted != "" {
			r.Header.Set("Range", wanted)
		}
		http.ServeContent(w, r, "", b.Modified, file)
		return nil
	}
}

func listPages(w http.ResponseWriter, b *Blob) {
	w.Header().Set("Content-Type", "application/xml")
	var list strings.Builder
	for _, r := range b.Written {
		fmt.Fprintf(&list, "<PageRange><Start>%d</Start><End>%d</End></PageRange>", r[0], r[1]-1)
	}
	fmt.Fprintf(w, "%s<PageList>%s</PageList>", xml.Header, &list)
}

func metadataOf(r *http.Request) map[string]string {
	metadata := map[string]string{}
	for name := range r.Header {
		if key, ok := strings.CutPrefix(strings.ToLower(name), "x-ms-meta-"); ok {
			metadata[key] = r.Header.Get(name)
		}
	}
	return metadata
}
