// Package blob emulates a stamp's blob service: Shared Key and SAS only, old
// API versions, 4 KiB pages. Contents live in sparse files.
package blob

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Blob types.
const (
	Page  = "PageBlob"
	Block = "BlockBlob"
)

// Service holds every account. Its exported fields are what is saved between runs.
type Service struct {
	Accounts map[string]*Account

	dir      string
	now      func() time.Time
	capacity int64
	mu       sync.Mutex
}

// Account is a storage account's data.
type Account struct {
	Key        []byte
	Containers map[string]*Container
}

// Container is a folder of blobs.
type Container struct {
	// Public lets anybody read its blobs.
	Public bool
	Blobs  map[string]*Blob
}

// Blob is one blob's properties.
type Blob struct {
	Type     string
	Size     int64
	Metadata map[string]string
	// Written lists a page blob's ranges as [start, end), sorted and apart.
	Written  [][2]int64
	File     string
	Modified time.Time
}

// Attach gives a new or reloaded service its folder, clock and quota in bytes.
func (s *Service) Attach(dir string, now func() time.Time, capacity int64) error {
	s.dir, s.now, s.capacity = dir, now, capacity
	if s.Accounts == nil {
		s.Accounts = map[string]*Account{}
	}
	return os.MkdirAll(dir, 0o700)
}

// Key returns an account's key, and makes the account if it is new.
func (s *Service) Key(account string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Accounts[account] == nil {
		key := make([]byte, 64)
		rand.Read(key)
		s.Accounts[account] = &Account{Key: key, Containers: map[string]*Container{}}
	}
	return s.Accounts[account].Key
}

// Opens reports whether a container exists, and a key in base64 is its account's.
func (s *Service) Opens(account, container, key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, _ := s.find(address{account: account, container: container})
	return found != nil && base64.StdEncoding.EncodeToString(s.Accounts[account].Key) == key
}

// Drop deletes an account and its blobs.
func (s *Service) Drop(account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.Accounts[account]; a != nil {
		for _, container := range a.Containers {
			for name := range container.Blobs {
				s.remove(container, name)
			}
		}
	}
	delete(s.Accounts, account)
}

// address is a blob's place.
type address struct{ account, container, blob string }

func addressOf(host, path string) address {
	var a address
	a.account, _, _ = strings.Cut(host, ".")
	a.container, a.blob, _ = strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return a
}

func (s *Service) find(a address) (*Container, *Blob) {
	account := s.Accounts[a.account]
	if account == nil || account.Containers[a.container] == nil {
		return nil, nil
	}
	container := account.Containers[a.container]
	return container, container.Blobs[a.blob]
}

// Stat returns a copy of the properties of the blob at a URL, as the stamp's own services see it.
func (s *Service) Stat(u *url.URL) (Blob, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, b := s.find(addressOf(u.Host, u.Path)); b != nil {
		return *b, true
	}
	return Blob{}, false
}

// Open reads a blob's contents.
func (s *Service) Open(b Blob) (*os.File, error) { return os.Open(filepath.Join(s.dir, b.File)) }

// ReadAt returns part of a blob, or nil if that lies outside it.
func (s *Service) ReadAt(b Blob, offset, length int64) []byte {
	file, err := s.Open(b)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, length), data); err != nil {
		return nil
	}
	return data
}

// Store writes a whole blob, and its container, as the stamp's own services do.
func (s *Service) Store(u *url.URL, kind string, data []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := addressOf(u.Host, u.Path)
	account := s.Accounts[a.account]
	if account == nil {
		return errors.New("no such account")
	}
	if account.Containers[a.container] == nil {
		account.Containers[a.container] = &Container{Blobs: map[string]*Blob{}}
	}
	_, err := s.create(account.Containers[a.container], a.blob, kind, int64(len(data)), data)
	return err
}

func (s *Service) create(container *Container, name, kind string, size int64, data []byte) (*Blob, error) {
	s.remove(container, name)
	b := &Blob{Type: kind, File: rand.Text(), Modified: s.now()}
	if err := os.WriteFile(filepath.Join(s.dir, b.File), data, 0o600); err != nil {
		return nil, err
	}
	container.Blobs[name] = b
	return b, s.resize(b, size)
}

func (s *Service) resize(b *Blob, size int64) error {
	b.Size = size
	b.Written = slices.DeleteFunc(b.Written, func(r [2]int64) bool { return r[0] >= size })
	if last := len(b.Written) - 1; last >= 0 {
		b.Written[last][1] = min(b.Written[last][1], size)
	}
	return os.Truncate(filepath.Join(s.dir, b.File), size)
}

func (s *Service) remove(container *Container, name string) {
	if b := container.Blobs[name]; b != nil {
		_ = os.Remove(filepath.Join(s.dir, b.File)) // a stray file is harmless
		delete(container.Blobs, name)
	}
}

// used counts page blobs at their full size, the stricter of the ways that a stamp might.
func (s *Service) used() (total int64) {
	for _, account := range s.Accounts {
		for _, container := range account.Containers {
			for _, b := range container.Blobs {
				total += b.Size
			}
		}
	}
	return total
}

func (b *Blob) markWritten(start, end int64) {
	var ranges [][2]int64
	for _, r := range b.Written {
		if r[1] < start || r[0] > end {
			ranges = append(ranges, r)
		} else {
			start, end = min(start, r[0]), max(end, r[1])
		}
	}
	i := slices.IndexFunc(ranges, func(r [2]int64) bool { return r[0] > start })
	if i < 0 {
		i = len(ranges)
	}
	b.Written = slices.Insert(ranges, i, [2]int64{start, end})
}
