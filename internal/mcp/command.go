package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// grace is how long a server has to exit once its input is closed, and again once it is told to.
const grace = time.Second

// askCommand starts the server and asks it. What it prints besides messages goes to output.
func (s Server) askCommand(ctx context.Context, keyVariables []string, heard *capture, output *text) (string, error) {
	if len(s.Command) == 0 {
		return "", errors.New("the command is empty")
	}
	p := process{
		words:  s.Command,
		env:    append(withhold.Environment(os.Environ(), keyVariables), s.Env...),
		dir:    s.Dir,
		heard:  heard,
		output: output,
	}
	name, err := p.ask(ctx, olderProtocol)
	_, unopened := errors.AsType[handshakeError](err)
	_, answered := errors.AsType[*jsonrpc.Error](err)
	if unopened && answered && !errors.Is(err, sdk.ErrConnectionClosed) {
		return p.ask(ctx, newestProtocol)
	}
	return name, err
}

// process is a server that speaks on its standard input and output.
type process struct {
	words, env []string
	dir        string
	heard      *capture
	output     *text
}

// ask runs the server for one session, and returns once it has ended.
func (p process) ask(ctx context.Context, protocol string) (string, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stdoutWriter := io.Pipe()
	command := exec.CommandContext(running, p.words[0], p.words[1:]...)
	command.Env = p.env
	command.Dir = p.dir
	command.Stdout = stdoutWriter
	command.Stderr = p.output
	// A launcher such as npx or docker passes this signal on to the server, and could not pass on a kill.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = grace
	stdin, err := command.StdinPipe()
	if err != nil {
		return "", err
	}
	if err := command.Start(); err != nil {
		return "", err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = command.Wait() // how it ends matters only through what it answered
		_ = stdoutWriter.Close()
	}()

	messages, messageWriter := io.Pipe()
	sorted := make(chan struct{})
	go func() {
		defer close(sorted)
		_ = messageWriter.CloseWithError(p.sortLines(stdout, messageWriter))
		_ = stdout.Close()
	}()

	name, err := attempt{&sdk.IOTransport{Reader: messages, Writer: stdin}, protocol}.ask(ctx)
	_ = messages.Close()
	_ = stdin.Close()
	patience := time.AfterFunc(grace, stop)
	defer patience.Stop()
	<-exited
	<-sorted
	return name, err
}

// sortLines passes on the protocol's messages. Banners and logs, on which the SDK would give up, go to the output.
func (p process) sortLines(stdout io.Reader, messages io.Writer) error {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		noise, message := splitMessage(lines.Text())
		if noise != "" {
			if _, err := fmt.Fprintln(p.output, noise); err != nil {
				return err
			}
		}
		if message != "" {
			if _, err := fmt.Fprintln(io.MultiWriter(p.heard.begin(), messages), message); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// splitMessage parts a line into a message and what stands before it, as a banner may lack its line break.
func splitMessage(line string) (noise, message string) {
	start := strings.Index(line, "{")
	if start < 0 {
		return line, ""
	}
	message = strings.TrimSpace(line[start:])
	if !gjson.Valid(message) || !gjson.Get(message, "jsonrpc").Exists() {
		return line, ""
	}
	// A server that logs what it receives repeats our own requests.
	if start > 0 && gjson.Get(message, "method").Exists() {
		return line, ""
	}
	return line[:start], message
}
