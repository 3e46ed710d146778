package installer

import (
	"os/exec"
	"syscall"
)

// watchdogScript waits for the end of its input, and then kills its own process group.
const watchdogScript = "read -r line; kill -s KILL 0"

// runTethered runs a command that cannot outlive this process, and nor can its children. Otherwise
// the installer of a killed plugin would go on writing keys into a folder that nobody looks after.
//
// The command joins the process group of a watchdog, whose input the kernel closes however this
// process ends. Linux's parent-death signal would miss a wrapper script's children, and macOS has none.
func runTethered(command *exec.Cmd) error {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript) //nolint:noctx // a context would kill it before it has acted
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := watchdog.StdinPipe()
	if err != nil {
		return err
	}
	if watchdog.Start() != nil {
		return command.Run() // a machine without a shell can still install
	}
	defer func() {
		tether.Close()
		_ = watchdog.Wait() // it ends by its own signal
	}()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	return command.Run()
}
