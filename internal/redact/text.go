package redact

import "regexp"

// Mask stands where a secret stood. Pulumi uses the same word.
const Mask = "[secret]"

// forms find secrets that never came to us as a value of their own. Their groups are kept.
var forms = []*regexp.Regexp{
	regexp.MustCompile(`(\bsig(?:=|%3[dD]))[\w%+/=]+`),
	regexp.MustCompile(`("(?:auth|password|identitytoken)\\?": ?\\?")[^"\\]+`),
	regexp.MustCompile(`(://[^/\s:@]+:)[^/\s]+(@)`),
	regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)`),
}

// Text masks the secrets that can be known by their form: a SAS, a registry's login, a URL's password and a private key.
func Text(text string) string {
	for _, form := range forms {
		text = form.ReplaceAllString(text, "${1}"+Mask+"${2}")
	}
	return text
}

var urlInText = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9]*://\S*[^\s:;,."]`)

// URLs is Text, and also takes the whole login and query out of each URL. It is for text that quotes the user's input.
func URLs(text string) string { return Text(urlInText.ReplaceAllStringFunc(text, URL)) }
