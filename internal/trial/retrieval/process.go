package retrieval

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// grace is how long a process has to exit once its input is closed, and again once it is told to.
const grace = time.Second

// process is a running command.
type process struct {
	input io.WriteCloser
	// lines gives what it prints, without blank lines, and is closed at the end of that.
	lines  chan string
	stop   context.CancelFunc
	exited chan struct{}
	// complaints and outcome may be read once it has exited.
	complaints tail
	outcome    error
}

func start(words, environment []string) (*process, error) {
	running, stop := context.WithCancel(context.Background())
	p := &process{lines: make(chan string), stop: stop, exited: make(chan struct{})}
	output, outputWriter := io.Pipe()
	cmd := exec.CommandContext(running, words[0], words[1:]...)
	cmd.Env = environment
	cmd.Stdout = outputWriter
	cmd.Stderr = &p.complaints
	// A launcher such as npx or docker passes this signal on, and could not pass on a kill.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = grace
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stop()
		// The outer error quotes the first word, which may be a secret that was given by mistake.
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	p.input = input
	go p.readLines(running, output)
	go func() {
		p.outcome = cmd.Wait()
		_ = outputWriter.Close()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) readLines(running context.Context, output io.ReadCloser) {
	defer close(p.lines)
	defer output.Close()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, wire.MaxBody)
	for lines.Scan() {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			select {
			case p.lines <- line:
			case <-running.Done():
				return
			}
		}
	}
}

// end closes the process's input, stops it if it has not exited in time, and waits for it.
func (p *process) end(wait time.Duration) {
	_ = p.input.Close()
	select {
	case <-p.exited:
	case <-time.After(wait):
	}
	p.stop()
	<-p.exited
}

// lastWords says how a process ended. The last line of a traceback holds its cause.
func (p *process) lastWords() string {
	said := bytes.TrimSpace(p.complaints.text)
	if len(said) > 0 {
		return string(said[bytes.LastIndexByte(said, '\n')+1:])
	}
	if p.outcome != nil {
		return p.outcome.Error()
	}
	return "exit status 0"
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(more []byte) (int, error) {
	const kept = 1 << 16
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(more), nil
}
