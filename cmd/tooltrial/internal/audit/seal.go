package audit

import (
	"bytes"
	"fmt"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// A suite's first line holds a hash of the rest, by which a later audit knows that nobody has edited it.

func sealOf(body []byte, finished bool) []byte {
	state := "a stand-in until a model has drafted its cases"
	if finished {
		state = "kept for later audits"
	}
	const format = "# Written by tooltrial audit (%.12s), and %s. Once you edit it, it is never replaced.\n"
	return fmt.Appendf(nil, format, stable.Hash(string(body)), state)
}

// Seal returns a suite's text under its seal. finished says that its cases are all drafted.
func Seal(body []byte, finished bool) []byte { return append(sealOf(body, finished), body...) }

// ReadSeal reports whether a suite is as an audit wrote it and, if so, whether it was finished.
func ReadSeal(text []byte) (unedited, finished bool) {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // git may have changed those
	_, body, _ := bytes.Cut(text, []byte("\n"))
	finished = bytes.Equal(text, Seal(body, true))
	return finished || bytes.Equal(text, Seal(body, false)), finished
}
