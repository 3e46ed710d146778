package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/openshift-azurestack/openshift-azurestack/internal/kube"
	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// MasterRecords says, by name, what a run has begun to do to each master. It is written before the
// first step, so that the next run can finish the work after a kill, whatever the stack file then says.
var MasterRecords = kube.ConfigMaps.In(kube.RecordsNamespace).Named("azurestack-masters")

// MasterRecord is one entry of MasterRecords.
type MasterRecord struct {
	// ResizingFrom is the size to go back to, while a resize is under way.
	ResizingFrom string `json:"resizingFrom,omitempty"`
	// Size is the last that we gave it. Pulumi may be killed before its state has that.
	Size string `json:"size,omitempty"`
	// Away says that the resize has come to this master, and has not yet put it back to work.
	Away bool `json:"away,omitempty"`
	// Rebuilding says that a rebuild is under way. Replaces is then the incarnation of the dead VM, if there was one.
	Rebuilding bool   `json:"rebuilding,omitempty"`
	Replaces   string `json:"replaces,omitempty"`
	// Rebuilt says that the request in the stack file has been met.
	Rebuilt bool `json:"rebuilt,omitempty"`
}

// ReadMasterRecords returns them by name.
func (c *Client) ReadMasterRecords(ctx context.Context) (map[string]MasterRecord, error) {
	stored, err := find(ctx, c, MasterRecords)
	records := map[string]MasterRecord{}
	for name, entry := range stored.Data {
		var record MasterRecord
		if json.Unmarshal([]byte(entry), &record) != nil {
			return nil, RefusedError(fmt.Sprintf("%s has an unreadable entry for %s; remove that", MasterRecords, name))
		}
		records[name] = record
	}
	return records, err
}

// RecordMaster replaces a master's record.
func (c *Client) RecordMaster(ctx context.Context, name string, record MasterRecord) error {
	encoded, _ := json.Marshal(record) // plain values always encode
	entry, err := manifest.ConfigMapHolding(MasterRecords, name, string(encoded))
	if err != nil {
		return err
	}
	_, err = c.Apply(ctx, entry)
	return err
}
