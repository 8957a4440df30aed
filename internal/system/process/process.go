// Package process runs a command of the user's so that nothing which it starts outlives it.
package process

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// markVariable is inherited by all that a command starts, and finds those that have left its process group.
const markVariable = "TOOLTRIAL_LAUNCH"

// pipeWait bounds the wait for output that a child keeps open after its parent has gone.
const pipeWait = 200 * time.Millisecond

// Tree is a running command with all that it starts.
type Tree struct {
	// Exited is closed when the command itself has ended. Failure then says how, or is nil.
	Exited  chan struct{}
	Failure error

	pid  int
	mark string
}

// Start runs a command whose Env is set. The tree must be killed.
func Start(command *exec.Cmd) (*Tree, error) {
	t := &Tree{Exited: make(chan struct{}), mark: markVariable + "=" + rand.Text()}
	command.Env = append(command.Env, t.mark)
	command.SysProcAttr = ownGroup()
	command.WaitDelay = pipeWait
	if err := command.Start(); err != nil {
		return nil, err
	}
	t.pid = command.Process.Pid
	go func() {
		defer close(t.Exited)
		if err := command.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			t.Failure = err
		}
	}()
	return t, nil
}

// Kill ends whatever of the tree still runs, and waits for the command.
func (t *Tree) Kill() {
	t.kill()
	<-t.Exited
}

// Words splits a command as a shell would. It is then run without one.
func Words(line string) ([]string, error) {
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, `/`)
	}
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return nil, errors.New("the command is empty, or a quote in it is left open")
	}
	return words, nil
}

// Assigns reports whether a command starts as NAME=VALUE, which only a shell would understand.
func Assigns(words []string) bool {
	name, _, found := strings.Cut(words[0], "=")
	return found && !strings.Contains(name, "/")
}
