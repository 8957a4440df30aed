package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// exitCode is an exit code other than 0, whose reason has been printed.
type exitCode int

// The exit codes.
const (
	gateFailed exitCode = 1
	badInput   exitCode = 2
	incomplete exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// terminal is a command's standard output and standard error.
type terminal struct{ Out, Err io.Writer }

// Say writes a line to standard error, with whatever could steer a terminal spelled out.
func (c terminal) Say(format string, args ...any) {
	fmt.Fprintln(c.Err, phrase.PrintableLines(fmt.Sprintf(format, args...)))
}

func isTerminal(w io.Writer) bool {
	if masked, isMasked := w.(*withhold.Writer); isMasked {
		w = masked.To
	}
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (c terminal) colorful() bool { return isTerminal(c.Out) && os.Getenv("NO_COLOR") == "" }

// progress returns a sink that moves a bar, on a terminal alone.
func (c terminal) progress(header *runfile.Header) runfile.Sink {
	trials := header.Planned
	if !isTerminal(c.Err) || trials == 0 {
		return func(runfile.Line) error { return nil }
	}
	if header.Auto != nil {
		trials = -1 // a count with no end in sight
	}
	bar := progressbar.NewOptions(trials, progressbar.OptionSetWriter(c.Err), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	return func(line runfile.Line) error {
		switch line.(type) {
		case *runfile.Trial, *runfile.Confirmation:
			_ = bar.Add(1) // a bar that cannot be drawn must not stop a run
		case *runfile.End:
			_ = bar.Clear()
		}
		return nil
	}
}
