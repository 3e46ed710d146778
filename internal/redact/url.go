// Package redact knows which part of a value is secret, and takes it out of text.
package redact

import (
	"errors"
	"regexp"
	"strings"
)

// location is a URL or a path, cut around its secret parts. It is not made by
// net/url, since a mistyped URL holds the same secret as a valid one.
type location struct {
	// scheme ends in "://". It is empty for a path, or for a URL whose scheme was left out.
	scheme string
	// login is the user and the password.
	login string
	// place is the host and the path.
	place string
	// query includes the fragment.
	query string
}

func parse(value string) location {
	scheme, rest, isURL := strings.Cut(value, "://")
	if !isURL || strings.ContainsAny(scheme, "?@") {
		return parsePath(value)
	}
	l := location{scheme: scheme + "://"}
	authority, after := cutBefore(rest, "/?#")
	if strings.Contains(authority, ":") && strings.Contains(after, "@") {
		// The password may hold an unescaped /, ? or #, so no part is known to be safe.
		l.login = rest
		return l
	}
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		l.login, rest = rest[:at], rest[at+1:]
	}
	l.place, l.query = cutBefore(rest, "?#")
	return l
}

// parsePath takes less for a secret than parse does, since # and @ are common in the names of files and images.
func parsePath(value string) (l location) {
	first, _ := cutBefore(value, "/?")
	if at := strings.LastIndex(first, "@"); at >= 0 && strings.Contains(first[:at], ":") {
		l.login, value = value[:at], value[at+1:]
	}
	l.place, l.query = cutBefore(value, "?")
	return l
}

// cutBefore cuts s before the first of the characters.
func cutBefore(s, characters string) (before, rest string) {
	if i := strings.IndexAny(s, characters); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// URL returns a URL without its secret part, which is the login and the query. An ordinary path stays as it is.
func URL(value string) string {
	l := parse(value)
	if l.login != "" && l.place == "" {
		return l.scheme + Mask
	}
	return l.scheme + l.place
}

var urlForm = regexp.MustCompile(`^(?i:https?|socks5)://\S*$`)

// IsURL reports whether a value is one URL, of a kind that a setting takes.
func IsURL(value string) bool { return urlForm.MatchString(value) }

// HasSecret reports whether a URL has a login or a query.
func HasSecret(value string) bool { return URL(value) != value }

// Refuse fails, and quotes nothing, if a URL has a login or a query.
func Refuse(value string) error {
	switch l := parse(value); {
	case l.login != "":
		return errors.New("has a user or a password, which this address has no use for; remove it")
	case l.query != "":
		return errors.New("has a query, such as a SAS, which this address has no use for; remove it")
	}
	return nil
}
