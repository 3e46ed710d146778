package rig

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Tree returns a process and all its descendants. Pulumi gives each plugin a process group of its own.
func Tree(pid int) []int {
	tree := []int{pid}
	children, _ := exec.CommandContext(context.Background(), "pgrep", "-P", strconv.Itoa(pid)).Output() // fails if there are none
	for field := range strings.FieldsSeq(string(children)) {
		child, _ := strconv.Atoi(field)
		tree = append(tree, Tree(child)...)
	}
	return tree
}

// KillTree sends SIGKILL to a process that the test started, and to all its descendants.
func KillTree(pid int) {
	if pid <= 1 {
		return
	}
	for _, member := range Tree(pid) {
		_ = syscall.Kill(member, syscall.SIGKILL) // it may have ended
	}
}
