package stamp_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
)

func TestAnInstanceViewTellsHowFarABootHasGot(t *testing.T) {
	for code, want := range map[string]stamp.Boot{
		"ProvisioningState/Succeeded/osProvisioningComplete":  stamp.CheckedIn,
		"ProvisioningState/succeeded":                         stamp.CheckedIn,
		"ProvisioningState/creating/osProvisioningComplete":   stamp.CheckedIn,
		"ProvisioningState/creating/osProvisioningInProgress": stamp.Booting,
		"ProvisioningState/failed/VmProvisioningTimeout":      stamp.Late,
		"ProvisioningState/failed/OSProvisioningTimedOut":     stamp.Late,
		"ProvisioningState/failed/InternalExecutionError":     stamp.BootFailed,
		"ProvisioningState/updating":                          stamp.BootUnknown,
		"OSState/generalized":                                 stamp.BootUnknown,
	} {
		var view stamp.InstanceView
		require.NoError(t, json.Unmarshal([]byte(`{"statuses": [{"code": "PowerState/running"}, {"code": "`+code+`"}]}`), &view))
		assert.Equal(t, want, view.Boot(), code)
		assert.False(t, view.Stopped())
	}
}

func TestOnlyAProvisioningTimeoutMeansLate(t *testing.T) {
	var c stamp.Client
	for code, want := range map[string]bool{
		"VmProvisioningTimeout": true, "VMProvisioningTimeout": true, "OSProvisioningTimedOut": true,
		"OSProvisioningClientError": false, "InternalServerError": false,
	} {
		assert.Equal(t, want, c.IsLate(t.Context(), "vm", &stamp.Error{Status: http.StatusOK, Code: code}), code)
	}
	assert.False(t, c.IsLate(t.Context(), "vm", &stamp.Error{Status: http.StatusBadGateway}))
	assert.False(t, c.IsLate(t.Context(), "vm", errors.New("connection reset")))
	assert.False(t, c.IsLate(t.Context(), "vm", nil))
}
