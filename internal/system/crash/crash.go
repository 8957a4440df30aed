// Package crash turns a panic into an error, so that a command closes its files and says one clear thing.
package crash

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Catch runs work, and returns its error or its panic.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a bug in tooltrial, so please report it: %v (at %s)", cause, place())
		}
	}()
	return work()
}

// place returns the first line of ours below the panic.
func place() string {
	const deepest = 64
	callers := make([]uintptr, deepest)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if strings.Contains(frame.Function, "tooltrial") || !more {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
