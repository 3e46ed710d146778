package blob

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	oldestVersion = "2015-04-05"
	newestVersion = "2019-07-07"
)

func denied(why string) *failure {
	return &failure{status: http.StatusForbidden, Code: "AuthenticationFailed", Message: why}
}

// authorize runs under the lock. Late is how much later than now the request counts as made.
func (s *Service) authorize(r *http.Request, a address, late time.Duration) *failure {
	account := s.Accounts[a.account]
	if account == nil {
		return &failure{status: http.StatusNotFound, Code: "ResourceNotFound", Message: "The specified account does not exist."}
	}
	if version := r.Header.Get("x-ms-version"); version != "" && (version < oldestVersion || version > newestVersion) {
		return &failure{status: http.StatusBadRequest, Code: "InvalidHeaderValue", Message: "The value " + version + " of x-ms-version is not supported."}
	}
	switch container, _ := s.find(a); {
	case r.Header.Get("Authorization") != "":
		return checkSharedKey(r, a, account.Key, s.now())
	case r.URL.Query().Has("sig"):
		return checkSAS(r, a, account.Key, s.now().Add(late))
	case container != nil && container.Public && isRead(r):
		return nil
	}
	return &failure{status: http.StatusNotFound, Code: "ResourceNotFound", Message: "The specified resource does not exist."}
}

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

func sign(key []byte, lines []string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(strings.Join(lines, "\n")))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func checkSharedKey(r *http.Request, a address, key []byte, now time.Time) *failure {
	signature, ok := strings.CutPrefix(r.Header.Get("Authorization"), "SharedKey "+a.account+":")
	if !ok {
		return denied("Only Shared Key and SAS are supported.")
	}
	if date, err := http.ParseTime(r.Header.Get("x-ms-date")); err != nil || now.Sub(date).Abs() > 15*time.Minute {
		return denied("Request date header too old or too new.")
	}
	var length string
	if r.ContentLength > 0 {
		length = strconv.FormatInt(r.ContentLength, 10)
	}
	lines := []string{r.Method, r.Header.Get("Content-Encoding"), r.Header.Get("Content-Language"), length}
	for _, name := range []string{"Content-MD5", "Content-Type", "Date", "If-Modified-Since", "If-Match", "If-None-Match", "If-Unmodified-Since", "Range"} {
		lines = append(lines, r.Header.Get(name))
	}
	own := map[string]string{}
	for name, values := range r.Header {
		name = strings.ToLower(name)
		if strings.HasPrefix(name, "x-ms-") {
			own[name] = strings.Join(values, ",")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		lines = append(lines, name+":"+own[name])
	}
	lines = append(lines, "/"+a.account+r.URL.EscapedPath())
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, strings.ToLower(name)+":"+strings.Join(query[name], ","))
	}
	if !hmac.Equal([]byte(signature), []byte(sign(key, lines))) {
		return denied("The MAC signature is not the same as any computed signature.")
	}
	return nil
}

// checkSAS knows the service SAS for one blob, for reading.
func checkSAS(r *http.Request, a address, key []byte, now time.Time) *failure {
	q := r.URL.Query()
	version := q.Get("sv")
	if version < oldestVersion || version > newestVersion {
		return denied("The signed version is not supported.")
	}
	lines := []string{
		q.Get("sp"), q.Get("st"), q.Get("se"), "/blob/" + a.account + "/" + a.container + "/" + a.blob,
		q.Get("si"), q.Get("sip"), q.Get("spr"), version,
	}
	if version >= "2018-11-09" {
		lines = append(lines, q.Get("sr"), q.Get("snapshot"))
	}
	lines = append(lines, q.Get("rscc"), q.Get("rscd"), q.Get("rsce"), q.Get("rscl"), q.Get("rsct"))
	start, _ := time.Parse(time.RFC3339, q.Get("st"))
	end, _ := time.Parse(time.RFC3339, q.Get("se"))
	switch {
	case q.Get("sr") != "b" || !hmac.Equal([]byte(q.Get("sig")), []byte(sign(key, lines))):
		return denied("Signature did not match.")
	case now.Before(start) || now.After(end):
		return denied("Signature not valid in the specified time frame: the SAS has expired.")
	case !isRead(r) || !strings.Contains(q.Get("sp"), "r"):
		return &failure{status: http.StatusForbidden, Code: "AuthorizationPermissionMismatch", Message: "This request is not authorized with this permission."}
	}
	return nil
}
