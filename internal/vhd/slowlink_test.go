package vhd

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/pageblob"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	emulated "github.com/openshift-azurestack/openshift-azurestack/internal/emulator/blob"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
	"github.com/openshift-azurestack/openshift-azurestack/tests/slowlink"
)

const (
	mbit = 1_000_000
	// socketBuffer lets the sender feel the link. proxyBuffer swallows a whole write at once.
	socketBuffer = 64 << 10
	proxyBuffer  = 8 * mib
)

// distantStamp is the emulator's blob service beyond a link.
type distantStamp struct {
	t       *testing.T
	link    *slowlink.Link
	client  *http.Client
	service *emulated.Service
	blob    *pageblob.Client
	// mirror serves the host of mirrorURL, beyond the same link.
	mirror http.Handler
	// onWrite, if set, sees each Put Page, and returns false to leave it unanswered.
	onWrite func(underWay int) bool

	mu sync.Mutex
	// mostWrites is the largest number that were under way at once.
	writes, mostWrites int
}

const mirrorURL = "http://mirror.test/rhcos.vhd"

func newDistantStamp(t *testing.T, bitsPerSecond int64, buffer int) *distantStamp {
	s := &distantStamp{t: t, service: &emulated.Service{}}
	require.NoError(t, s.service.Attach(t.TempDir(), time.Now, 2*growth))
	key := base64.StdEncoding.EncodeToString(s.service.Key("account"))
	s.link = slowlink.New(t, bitsPerSecond, buffer, s)
	s.client = s.link.Client(t)
	account, err := stamp.NewAccount(s.client, "http://account.blob.test", "account", key, "2019-07-07")
	require.NoError(t, err)
	container, err := account.EnsureContainer(t.Context(), "vhd")
	require.NoError(t, err)
	s.blob = container.NewPageBlobClient("rhcos.vhd")
	return s
}

func (s *distantStamp) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Host == "mirror.test" {
		s.mirror.ServeHTTP(w, r)
		return
	}
	if r.URL.Query().Get("comp") == "page" {
		underWay := s.count(1)
		defer s.count(-1)
		if s.onWrite != nil && !s.onWrite(underWay) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
	}
	s.service.ServeHTTP(w, r)
}

func (s *distantStamp) count(change int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes += change
	s.mostWrites = max(s.mostWrites, s.writes)
	return s.writes
}

// upload returns how long it took, and checks the blob from the stamp's own side.
func (s *distantStamp) upload(location string, want []byte) time.Duration {
	began := time.Now()
	err := Image{Location: location, Client: s.client}.Upload(s.t.Context(), s.blob)
	took := time.Since(began)
	s.t.Logf("sent %.2f MiB in %s, with at most %d writes at once", float64(s.link.Sent())/mib, took.Round(time.Second), s.mostWrites)
	require.NoError(s.t, err)
	address, err := url.Parse(s.blob.URL())
	require.NoError(s.t, err)
	stored, _ := s.service.Stat(address)
	require.True(s.t, bytes.Equal(want, s.service.ReadAt(stored, 0, stored.Size)), "the blob differs from the image")
	return took
}

// fullDisk has no page to drop.
func fullDisk(size int64) []byte { return disk(1, size, span{start: 0, end: size}) }

func timeToSend(size int, bitsPerSecond int64) time.Duration {
	return time.Duration(size) * 8 * time.Second / time.Duration(bitsPerSecond)
}

func TestASlowLinkIsFilledAndNothingIsSentTwice(t *testing.T) {
	// First more than all the writes that can be under way at once, then small files with gaps between.
	const solid, size = (parallelWrites + 2) * maxWrite, 160 * mib
	extents, payload := []span{{start: 0, end: solid}}, solid
	for start := solid; start < size; start += 256 << 10 {
		extents = append(extents, span{start: int64(start), end: int64(start + 64<<10)})
		payload += 64 << 10
	}
	data := disk(1, size, extents...)
	path := rig.WriteFile(t, "rhcos.vhd", data)
	for _, tc := range []struct {
		name          string
		bitsPerSecond int64
		buffer        int
	}{
		{name: "2 Mbit/s", bitsPerSecond: 2 * mbit, buffer: socketBuffer},
		{name: "2 Mbit/s behind a proxy", bitsPerSecond: 2 * mbit, buffer: proxyBuffer},
		{name: "0.3 Mbit/s behind a proxy", bitsPerSecond: 300_000, buffer: proxyBuffer},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newDistantStamp(t, tc.bitsPerSecond, tc.buffer)
				took := s.upload(path, data)
				assert.InEpsilon(t, payload, s.link.Sent(), 0.1)
				assert.InEpsilon(t, timeToSend(payload, tc.bitsPerSecond), took, 0.1)
			})
		})
	}
}

// upToSpeed is what a fast link carries in the four round trips before it has all the writes at once.
const upToSpeed = (2 + 4 + 8 + 16) * maxWrite

func TestAFastLinkToAFarSiteGetsAllTheWritesAtOnce(t *testing.T) {
	const roundTrip = 300 * time.Millisecond
	data := fullDisk(upToSpeed + parallelWrites*maxWrite)
	synctest.Test(t, func(t *testing.T) {
		s := newDistantStamp(t, 1_000_000*mbit, socketBuffer)
		s.onWrite = func(int) bool {
			time.Sleep(roundTrip)
			return true
		}
		took := s.upload(rig.WriteFile(t, "rhcos.vhd", data), data)
		assert.Equal(t, parallelWrites, s.mostWrites)
		assert.Less(t, took, 7*roundTrip, "four to get up to speed, one at it, and one for the footer")
	})
}

func TestAnUploadOutlastsALinkThatSlowsDown(t *testing.T) {
	data := fullDisk(upToSpeed + parallelWrites*maxWrite)
	path := rig.WriteFile(t, "rhcos.vhd", data)
	for _, tc := range []struct {
		name   string
		buffer int
		// resent is the most that may go twice.
		resent int
	}{
		{name: "with no write given up while its bytes move", buffer: socketBuffer, resent: mib},
		{name: "behind a proxy that hides their moving", buffer: proxyBuffer, resent: 3 * parallelWrites * maxWrite / 2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newDistantStamp(t, 1000*mbit, tc.buffer)
				s.onWrite = func(underWay int) bool {
					if underWay == parallelWrites {
						s.link.SetSpeed(2 * mbit)
					}
					return true
				}
				assert.Greater(t, s.upload(path, data), 5*time.Minute)
				assert.InDelta(t, len(data), s.link.Sent(), float64(tc.resent))
			})
		})
	}
}

func TestAnUploadNoticesConnectionsThatDiedSilently(t *testing.T) {
	data := fullDisk(24 * mib)
	for name, buffer := range map[string]int{"directly": socketBuffer, "behind a proxy": proxyBuffer} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newDistantStamp(t, 2*mbit, buffer)
				s.mirror = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
				})
				time.AfterFunc(time.Minute, s.link.Forget)
				assert.Less(t, s.upload(mirrorURL, data), timeToSend(len(data), 2*mbit)+6*time.Minute)
			})
		})
	}
}

func TestAnUploadGivesUpOnAStampThatAnswersNoWrite(t *testing.T) {
	data := fullDisk(32 * mib)
	synctest.Test(t, func(t *testing.T) {
		s := newDistantStamp(t, 100*mbit, socketBuffer)
		s.onWrite = func(int) bool { return false }
		began := time.Now()
		err := Image{Location: rig.WriteFile(t, "rhcos.vhd", data)}.Upload(t.Context(), s.blob)
		require.ErrorContains(t, err, "check the link to the stamp")
		assert.Less(t, time.Since(began), 25*time.Minute)
	})
}

// impatient drops a client that takes nothing for a minute, as nginx does by default.
type impatient struct{ http.ResponseWriter }

func (w impatient) Write(p []byte) (int, error) {
	if err := http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(time.Minute)); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(p)
}

func TestASlowUploadKeepsItsDownloadAlive(t *testing.T) {
	data := fullDisk((parallelWrites + 8) * maxWrite)
	synctest.Test(t, func(t *testing.T) {
		s := newDistantStamp(t, 2*mbit, socketBuffer)
		var downloads atomic.Int32
		mirror := slowlink.New(t, 1000*mbit, socketBuffer, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			downloads.Add(1)
			http.ServeContent(impatient{ResponseWriter: w}, r, "", time.Time{}, bytes.NewReader(data))
		}))
		s.client = mirror.Client(t)
		s.upload(mirrorURL, data)
		assert.EqualValues(t, 1, downloads.Load())
	})
}

func TestADownloadWithoutRangesNoticesADeadConnectionWhileItCatchesUp(t *testing.T) {
	data := fullDisk(4 * mib)
	synctest.Test(t, func(t *testing.T) {
		s := newDistantStamp(t, 100*mbit, socketBuffer)
		var downloads atomic.Int32
		s.mirror = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// The second try dies before it is as far as the first came.
			if n := downloads.Add(1); n <= 2 {
				_, _ = w.Write(data[:2*mib/n])
				<-r.Context().Done()
				return
			}
			_, _ = w.Write(data)
		})
		s.upload(mirrorURL, data)
		assert.EqualValues(t, 3, downloads.Load())
	})
}
