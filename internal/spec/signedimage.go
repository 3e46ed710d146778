package spec

import "github.com/openshift-azurestack/openshift-azurestack/internal/redact"

// WithImageURLSplit returns the facts as the state holds them, with nothing secret in Image.
func (s IdentityState) WithImageURLSplit() IdentityState {
	if url := s.Image.url(); redact.HasSecret(*url) {
		s.SignedImageURL = *url
		*url = redact.URL(*url)
	}
	return s
}

// WithWholeImageURL undoes WithImageURLSplit.
func (s IdentityState) WithWholeImageURL() IdentityState {
	if s.SignedImageURL != "" {
		*s.Image.url() = s.SignedImageURL
		s.SignedImageURL = ""
	}
	return s
}

// url returns the field that is in use.
func (i *Image) url() *string {
	if i.BlobURL != "" {
		return &i.BlobURL
	}
	return &i.Source
}
