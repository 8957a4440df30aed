package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const patternTimeout = time.Second

// Pattern is a regular expression with a limit on its time. It is ECMAScript's,
// as JSON Schema has it, and may also use the syntax of Python and of pydantic.
type Pattern struct {
	written string
	// readings holds the ways to read it. A match of any is a match.
	readings []*regexp2.Regexp
}

// CompilePattern compiles an expression.
func CompilePattern(expression string) (Pattern, error) { return compilePattern(expression, false) }

// compilePattern with anyScript also matches where \w, \d and \b are read as Python reads them.
func compilePattern(expression string, anyScript bool) (Pattern, error) {
	translations := []string{translate(expression, false)}
	if anyScript {
		translations = slices.Compact(append(translations, translate(expression, true)))
	}
	pattern := Pattern{written: expression}
	for _, translation := range translations {
		compiled, err := regexp2.Compile(translation, regexp2.ECMAScript|regexp2.Unicode)
		if err != nil {
			return Pattern{}, errors.New(strings.Replace(err.Error(), "`"+translation+"`", "`"+expression+"`", 1))
		}
		compiled.MatchTimeout = patternTimeout
		pattern.readings = append(pattern.readings, compiled)
	}
	return pattern, nil
}

// Match reports whether text has a match. An error means that this could not be decided.
func (p Pattern) Match(text string) (bool, error) {
	for _, compiled := range p.readings {
		matched, err := compiled.MatchString(text)
		if err != nil {
			return false, fmt.Errorf("the pattern %s ran past its limit of %s", p.written, patternTimeout)
		}
		if matched {
			return true, nil
		}
	}
	return false, nil
}

// enginePattern serves the validator, which has no way to hear of an error: Validate recovers the panic.
// The validator keys a map by it, so it is a pointer.
type enginePattern struct{ Pattern }

func (p *enginePattern) String() string { return p.written }

func (p *enginePattern) MatchString(text string) bool {
	matched, err := p.Match(text)
	if err != nil {
		panic(err)
	}
	return matched
}

func regexpEngine(relax Relax) jsonschema.RegexpEngine {
	return func(expression string) (jsonschema.Regexp, error) {
		pattern, err := compilePattern(expression, relax.Unicode)
		return &enginePattern{pattern}, err
	}
}
