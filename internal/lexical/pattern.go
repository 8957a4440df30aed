package lexical

import (
	"regexp"
	"sync"
)

// Pattern compiles an expression on first use, so that commands which never need it do not wait for it to start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
