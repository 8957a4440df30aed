// Package lazy puts off work that most commands never need, to keep their start short. It assumes that
// expressions are the program's own: a bad one panics.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression on first use, so that commands which never need it do not wait for it to start.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
