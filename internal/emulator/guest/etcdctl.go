package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Output is what a command in a pod has printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	ExitCode       int
}

// Exec runs a command in a pod. The emulator knows only etcdctl. An error is the API server's, for a command that never started.
func (w *World) Exec(cluster *Cluster, target *url.URL) (Output, error) {
	c := controllers{World: w, Cluster: cluster}
	p, _ := c.parsePath(target.Path)
	pod, query := load[corev1.Pod](cluster, "pods", p.name), target.Query()
	if pod == nil {
		return Output{}, fmt.Errorf("pods %q not found", p.name)
	}
	if !slices.ContainsFunc(c.readyNodes(master), func(g *Guest) bool { return g.Name == pod.Spec.NodeName }) {
		return Output{}, errors.New("error dialing backend: no route to host")
	}
	command := strings.Join(query["command"], " ")
	arguments, known := strings.CutPrefix(command, "etcdctl ")
	if !known || query.Get("container") != "etcdctl" || pod.Labels["app"] != "etcd" {
		return Output{}, fmt.Errorf("the emulator cannot run %q there", command)
	}
	return c.etcdctl(arguments), nil
}

// etcdctl answers as the real one in tests/peers does.
func (c controllers) etcdctl(arguments string) Output {
	if id, removes := strings.CutPrefix(arguments, "member remove "); removes {
		return c.removeMember(id)
	}
	switch arguments {
	case "member list --write-out=json":
		return c.listMembers()
	case "endpoint health --cluster --write-out=json":
		return c.checkMembers()
	}
	return Output{Stderr: "Error: the emulator does not know these arguments", ExitCode: 1}
}

func (m Member) url(port uint16) string {
	return "https://" + netip.AddrPortFrom(m.Address, port).String()
}

func (c controllers) listMembers() Output {
	type listed struct {
		ID         uint64
		Name       string   `json:"name"`
		PeerURLs   []string `json:"peerURLs"`
		ClientURLs []string `json:"clientURLs"`
		IsLearner  bool     `json:"isLearner,omitempty"`
	}
	var members []listed
	for _, m := range c.Etcd.Members {
		members = append(members, listed{ID: m.ID, Name: m.Name, PeerURLs: []string{m.url(2380)}, ClientURLs: []string{m.url(2379)}, IsLearner: m.Learner})
	}
	document, _ := json.Marshal(map[string][]listed{"members": members}) // plain values always encode
	return Output{Stdout: string(document)}
}

func (c controllers) checkMembers() (output Output) {
	type health struct {
		Endpoint string `json:"endpoint"`
		Health   bool   `json:"health"`
		Error    string `json:"error,omitempty"`
	}
	var report []health
	for _, m := range c.Etcd.Members {
		entry := health{Endpoint: m.url(2379), Health: c.isUp(m) && !m.Learner}
		if !entry.Health {
			entry.Error = "context deadline exceeded"
			output = Output{Stderr: "Error: unhealthy cluster", ExitCode: 1}
		}
		report = append(report, entry)
	}
	document, _ := json.Marshal(report) // plain values always encode
	output.Stdout = string(document)
	return output
}

func (c controllers) removeMember(hexadecimal string) Output {
	id, err := strconv.ParseUint(hexadecimal, 16, 64)
	i := slices.IndexFunc(c.Etcd.Members, func(m Member) bool { return m.ID == id })
	if err != nil || i < 0 {
		return Output{Stderr: "Error: etcdserver: member not found", ExitCode: 1}
	}
	c.Etcd.Members = slices.Delete(c.Etcd.Members, i, i+1)
	c.Revision++
	return Output{Stdout: "Member " + hexadecimal + " removed"}
}
