package stamp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/armtype"
	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/internal/stamp"
	"github.com/openshift-azurestack/openshift-azurestack/tests/rig"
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

// heldVM is a stamp that refuses to delete a VM until its create has been seen to run, and to end.
func heldVM(deleted *atomic.Bool) func(http.Handler) http.Handler {
	var looks atomic.Int32
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case !strings.Contains(r.URL.Path, "/virtualMachines/"):
				next.ServeHTTP(w, r)
			case r.Method == http.MethodGet && looks.Add(1) == 1:
				fmt.Fprint(w, `{"statuses": [{"code": "ProvisioningState/creating"}]}`)
			case r.Method == http.MethodGet:
				fmt.Fprint(w, `{"statuses": [{"code": "ProvisioningState/failed/VmProvisioningTimeout"}]}`)
			case looks.Load() < 2:
				http.Error(w, `{"error": {"code": "AnotherOperationInProgress"}}`, http.StatusConflict)
			default:
				deleted.Store(true)
				w.WriteHeader(http.StatusNoContent)
			}
		})
	}
}

func TestADeleteWaitsOutAHeldCreate(t *testing.T) {
	t.Parallel()
	var deleted atomic.Bool
	c := rig.Start(t, emulator.Options{Middleware: heldVM(&deleted)}).Client()
	require.NoError(t, c.Delete(stamp.Impatient(t.Context()), rig.ID("g", armtype.VM, "held")))
	assert.True(t, deleted.Load())
}
