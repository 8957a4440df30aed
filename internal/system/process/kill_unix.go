//go:build unix && !linux

package process

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func (t *Tree) kill() {
	_ = syscall.Kill(-t.pid, syscall.SIGKILL) // the group may be empty by now
}
