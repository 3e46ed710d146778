package slowlink

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/transport"
)

// Client is the product's own, with all its limits, but it dials over the link.
func (l *Link) Client(t *testing.T) *http.Client {
	client, err := transport.New("", func(string) string { return "" })
	require.NoError(t, err)
	guard, ok := client.Transport.(*transport.StallGuard)
	require.True(t, ok)
	guard.Base.DialContext = l.Dial
	return client
}
