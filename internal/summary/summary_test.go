package summary

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/openshift-azurestack/openshift-azurestack/internal/schema"
)

const vm = "azure-native:compute:VirtualMachine"

func stepEvent(op apitype.OpType, token, name string, fields ...string) apitype.EngineEvent {
	m := apitype.StepEventMetadata{Op: op, Type: token, URN: "urn:pulumi:s::p::" + token + "::" + name, DetailedDiff: map[string]apitype.PropertyDiff{}}
	for _, field := range fields {
		m.DetailedDiff[field] = apitype.PropertyDiff{}
	}
	return apitype.EngineEvent{ResourcePreEvent: &apitype.ResourcePreEvent{Metadata: m}}
}

func message(severity, text string) apitype.EngineEvent {
	return apitype.EngineEvent{DiagnosticEvent: &apitype.DiagnosticEvent{Severity: severity, Message: "<{%reset%}>" + text + "<{%reset%}>\n"}}
}

func summaryOf(t *testing.T, events ...apitype.EngineEvent) string {
	var log bytes.Buffer
	for _, event := range events {
		require.NoError(t, json.NewEncoder(&log).Encode(event))
	}
	preview, err := Read(&log)
	require.NoError(t, err)
	return preview.String()
}

func TestASummaryNamesAllThatIsLost(t *testing.T) {
	assert.Equal(t, strings.TrimLeft(`
Summary of the preview
Changes:
  create VirtualMachine w3
  update ClusterSettings c1: Proxy cluster, settings.ntpServers
  replace VirtualMachine w0, w1
  delete 2, as listed below
Nodes that will reboot:
  every node
Nodes that will be replaced:
  VirtualMachine w0, w1
To be deleted:
  MachineSet c1-a
  ConfigMap a/b
Warnings:
  image: has no effect
`, "\n"), summaryOf(t,
		stepEvent(apitype.OpSame, vm, "m0"),
		stepEvent(apitype.OpCreate, vm, "w3"),
		stepEvent(apitype.OpUpdate, schema.TypeRoster, "c1", "entries"),
		stepEvent(apitype.OpUpdate, schema.TypeClusterSettings, "c1", `["Proxy cluster"]`, "settings.ntpServers[0]", "settings.ntpServers[1]", "objects.manifests"),
		stepEvent(apitype.OpDeleteReplaced, vm, "w1"),
		stepEvent(apitype.OpReplace, vm, "w1"),
		stepEvent(apitype.OpReplace, vm, "w0"),
		stepEvent(apitype.OpDelete, schema.TypeMachineSet, "c1-a"),
		message("info", "chatter"),
		message("warning", "image: has no effect"),
		message("warning", "image: has no effect"),
		message("warning", schema.RebootNotice+"every node"),
		message("warning", schema.DeletionNotice+"ConfigMap a/b"),
		apitype.EngineEvent{SummaryEvent: &apitype.SummaryEvent{}},
	))
}

func TestAPreviewThatFailedNeverPassesForAnEmptyOne(t *testing.T) {
	assert.Contains(t, summaryOf(t), "The preview failed")
	assert.Contains(t, summaryOf(t, message("error", "1 problem:\n  a: b")), "Errors:\n  1 problem:\n    a: b\n")
}
