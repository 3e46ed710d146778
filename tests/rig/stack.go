package rig

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/openshift-azurestack/openshift-azurestack/internal/emulator"
	"github.com/openshift-azurestack/openshift-azurestack/names"
)

// PullAuth is the secret part of the pull secret that every stack starts with.
const PullAuth = "dGVzdGVyOnB1bGwtc2VjcmV0LXBhc3N3b3Jk"

// Infra is the infra ID that a stack gets unless it changes its name.
var Infra = string(names.InfraID(emulator.Subscription, "example.test", "demo"))

// Stack is a copy of the project, with one stack on a stamp.
type Stack struct {
	*Stamp
	Name string
	// Dir is the project's folder, and Temp the stack's TMPDIR.
	Dir, Temp string
	// Env is Pulumi's environment. Later entries win.
	Env []string
	// Transcript is all that Pulumi has printed.
	Transcript string
	// Checkpoints has Try's runs save and check the state after every step, as a user's do. That takes half as long again,
	// so it is for tests of the state itself. A run made with Command always does.
	Checkpoints bool

	config []byte
}

// Main is for a package whose tests run Pulumi. It builds bin/ first, for those who run `go test` themselves. With -short it runs nothing.
func Main(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		return
	}
	if output, err := exec.Command("make", "-C", Root(), "build").CombinedOutput(); err != nil { //nolint:noctx // no test has begun
		fmt.Fprintf(os.Stderr, "make build: %v\n%s", err, output)
		os.Exit(1)
	}
	m.Run()
}

// NewStack starts a stamp, and a stack on it whose config is the default with edits applied.
func NewStack(t testing.TB, options emulator.Options, edits string) *Stack {
	t.Helper()
	return Start(t, options).NewStack("dev", edits)
}

// NewStack adds a stack to the stamp.
func (s *Stamp) NewStack(name, edits string) *Stack {
	s.test().Helper()
	stack := s.OpenStack(name, edits)
	stack.Init()
	return stack
}

// OpenStack is NewStack for a stack that the stamp's folder already holds.
func (s *Stamp) OpenStack(name, edits string) *Stack {
	t := s.test()
	t.Helper()
	stack := s.Project(t.TempDir(), name)
	pullSecret := WriteFile(t, "pull-secret.json", `{"auths":{"registry.example.test":{"auth":"`+PullAuth+`"}}}`)
	stack.Edit(`
stamp: {region: ` + s.region + `, armEndpoint: "` + s.Endpoint() + `"}
cluster: {name: demo, baseDomain: example.test, pullSecretFile: "` + pullSecret + `"}
workers: [{name: worker, replicas: 2}]
timeouts: {bootstrap: 1m, node: 1m, cluster: 1m}`)
	stack.Edit(edits)
	return stack
}

// Project makes a folder a copy of the project, with a stack selected that does not exist yet.
func (s *Stamp) Project(dir, name string) *Stack {
	t := s.test()
	t.Helper()
	stack := &Stack{Stamp: s, Name: name, Dir: dir, Temp: t.TempDir(), config: []byte("{}")}
	env, err := s.Workstation(filepath.Join(Root(), "bin", "stamp-emulator"))
	require.NoError(t, err)
	stack.Env = slices.Concat(env, []string{"TMPDIR=" + stack.Temp, "HOME=" + t.TempDir(), "PULUMI_SKIP_CONFIRMATIONS=true", "PULUMI_STACK=" + name})
	// Each run starts six short-lived Go programs, which spend a tenth less time if they collect less often.
	stack.Env = append(stack.Env, "GOGC=400")
	for _, file := range []string{"bin", "Pulumi.yaml"} {
		require.NoError(t, os.Symlink(filepath.Join(Root(), file), filepath.Join(stack.Dir, file)))
	}
	return stack
}

// Edit merges YAML into the stack's config: a null removes a key, and a list replaces the old one.
func (s *Stack) Edit(edits string) {
	s.test().Helper()
	if edits == "" {
		return
	}
	patch, err := yaml.YAMLToJSON([]byte(edits))
	require.NoError(s.test(), err)
	s.config, err = jsonpatch.MergePatch(s.config, patch)
	require.NoError(s.test(), err)

	var keys map[string]json.RawMessage
	require.NoError(s.test(), json.Unmarshal(s.config, &keys))
	var file struct {
		Salt   string                     `json:"encryptionsalt"`
		Config map[string]json.RawMessage `json:"config"`
	}
	dev, err := os.ReadFile(filepath.Join(Root(), "Pulumi.dev.yaml"))
	require.NoError(s.test(), err)
	require.NoError(s.test(), yaml.Unmarshal(dev, &file))
	clear(file.Config)
	for key, value := range keys {
		file.Config["openshift-azurestack:"+key] = value
	}
	data, err := yaml.Marshal(file)
	require.NoError(s.test(), err)
	require.NoError(s.test(), os.WriteFile(filepath.Join(s.Dir, "Pulumi."+s.Name+".yaml"), data, 0o600))
}

// SetBack returns a function that sets the stack's config back to what it is now.
func (s *Stack) SetBack() func() {
	saved := s.config
	return func() {
		s.config = saved
		s.Edit("{}")
	}
}

// Command prepares a program to run in the project's folder, against the stamp.
func (s *Stack) Command(program string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath(program); err != nil && !filepath.IsAbs(program) {
		program = filepath.Join(Root(), "bin", program)
	}
	command := exec.CommandContext(s.test().Context(), program, args...)
	command.Dir, command.Env = s.Dir, s.Env
	return command
}

// Try runs pulumi. A run that hangs is killed, and fails the test.
func (s *Stack) Try(args ...string) (string, error) {
	const limit = 10 * time.Minute
	var output bytes.Buffer
	command := s.Command("pulumi", append(args, "--non-interactive")...)
	if !s.Checkpoints {
		command.Env = slices.Concat(command.Env, []string{"PULUMI_SKIP_CHECKPOINTS=true"})
	}
	command.Stdout = &output
	command.Stderr = &output
	require.NoError(s.test(), command.Start())
	watchdog := time.AfterFunc(limit, func() { KillTree(command.Process.Pid) })
	err := command.Wait()
	s.Transcript += output.String()
	require.True(s.test(), watchdog.Stop(), "pulumi %v hung:\n%s", args, &output)
	return output.String(), err
}

// Run runs pulumi, which must succeed.
func (s *Stack) Run(args ...string) string {
	s.test().Helper()
	output, err := s.Try(args...)
	require.NoError(s.test(), err, "pulumi %v:\n%s", args, diagnostics(output))
	return output
}

// Fail runs pulumi, which must fail, and returns its closing diagnostics.
func (s *Stack) Fail(args ...string) string {
	s.test().Helper()
	output, err := s.Try(args...)
	require.Error(s.test(), err, "pulumi %v succeeded", args)
	return diagnostics(output)
}

func diagnostics(output string) string {
	return output[max(0, strings.LastIndex(output, "Diagnostics:")):]
}

// Up updates the stack without a preview.
func (s *Stack) Up(flags ...string) string {
	s.test().Helper()
	return s.Run(append([]string{"up", "--skip-preview"}, flags...)...)
}

// Preview runs `make preview`'s script, and returns the summary that it ends with, and whether the preview passed.
func (s *Stack) Preview(flags ...string) (summary string, passed bool) {
	s.test().Helper()
	output, err := s.Command(filepath.Join(Root(), "tools", "preview"), flags...).CombinedOutput()
	s.Transcript += string(output)
	_, summary, found := strings.Cut(string(output), "\nSummary of the preview\n")
	require.True(s.test(), found, string(output))
	return summary, err == nil
}

// CheckDrift is Preview as the daily drift check runs it.
func (s *Stack) CheckDrift() (summary string, passed bool) {
	s.test().Helper()
	return s.Preview("--refresh", "--run-program", "--expect-no-changes")
}

// RequireNoDrift asserts that the drift check passes.
func (s *Stack) RequireNoDrift() {
	s.test().Helper()
	summary, passed := s.CheckDrift()
	require.True(s.test(), passed, summary)
}

// Destroy destroys the stack without a preview.
func (s *Stack) Destroy(flags ...string) {
	s.test().Helper()
	s.Run(append([]string{"destroy", "--skip-preview"}, flags...)...)
}

// Outputs are the stack's, secrets too.
type Outputs struct {
	InfraID, ResourceGroup, APIURL, ConsoleURL   string
	APIAddress, APIIntAddress, IngressAddress    string
	Kubeconfig, KubeadminPassword, SSHPrivateKey string

	NameServers []string
	DNSRecords  []struct{ Name, Type, Value string }
	Nodes       []struct{ Name, Pool, Address string }
	Volumes     struct{ Count, SizeGB int }
}

// Outputs reads them without adding to the transcript.
func (s *Stack) Outputs() (outputs Outputs) {
	s.test().Helper()
	data, err := s.Command("pulumi", "stack", "output", "--json", "--show-secrets").Output()
	require.NoError(s.test(), err)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	require.NoError(s.test(), decoder.Decode(&outputs))
	return outputs
}

// Unset removes variables from Pulumi's environment.
func (s *Stack) Unset(variables ...string) {
	s.Env = slices.DeleteFunc(s.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(variables, name)
	})
}
