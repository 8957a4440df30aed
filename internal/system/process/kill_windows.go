package process

import (
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func (t *Tree) kill() {
	select {
	case <-t.Exited: // its number may be another's by now
	default:
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(t.pid)).Run() // it may just have ended
	}
}
