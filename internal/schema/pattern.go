package schema

import (
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const patternTimeout = time.Second

// Pattern is an ECMAScript regular expression, as JSON Schema uses, with a limit on its time.
type Pattern struct{ compiled *regexp2.Regexp }

// CompilePattern compiles an expression.
func CompilePattern(expression string) (Pattern, error) {
	compiled, err := regexp2.Compile(expression, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return Pattern{}, err
	}
	compiled.MatchTimeout = patternTimeout
	return Pattern{compiled}, nil
}

// Match reports whether text has a match. An error means that this could not be decided.
func (p Pattern) Match(text string) (bool, error) {
	matched, err := p.compiled.MatchString(text)
	if err != nil {
		return false, fmt.Errorf("the pattern %s ran past its limit of %s", p.compiled, patternTimeout)
	}
	return matched, nil
}

// enginePattern serves the validator, which has no way to hear of an error: Validate recovers the panic.
type enginePattern struct{ Pattern }

func (p enginePattern) String() string { return p.compiled.String() }

func (p enginePattern) MatchString(text string) bool {
	matched, err := p.Match(text)
	if err != nil {
		panic(err)
	}
	return matched
}

func regexpEngine(expression string) (jsonschema.Regexp, error) {
	pattern, err := CompilePattern(expression)
	return enginePattern{pattern}, err
}
