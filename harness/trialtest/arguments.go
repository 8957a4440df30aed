package trialtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/suites"
)

// Args constrains the arguments that it lists, as a mapping in a suite file does. At any depth a
// value may be a matcher such as Args{"$contains": "Paris"}, or a Gomega matcher. That gets the
// JSON value as Go decodes it, except that a whole number is an int.
type Args = map[string]any

// ExpectedCall is a call that a matcher looks for.
type ExpectedCall struct {
	tool      string
	arguments []any
}

// Call describes a call, for [CallInParallel]. The arguments are one [Args] or
// one Gomega matcher. Left out, any will do.
func Call(tool string, arguments ...any) ExpectedCall { return ExpectedCall{tool, arguments} }

func (c ExpectedCall) compile() (suites.Expected, error) {
	expected := suites.Expected{Tool: c.tool}
	if len(c.arguments) == 0 {
		return expected, nil
	}
	if len(c.arguments) > 1 {
		return expected, fmt.Errorf("%s: give its arguments as one Args or one matcher", c.tool)
	}
	nested := predicates{}
	source, err := encode(reflect.ValueOf(c.arguments[0]), nested)
	if err != nil {
		return expected, err
	}
	var problems document.Problems
	expected.Arguments = match.As[suites.Matcher](match.CompileWith(source, nested, problems.In(c.tool)))
	return expected, problems.Err()
}

// predicates holds the Gomega matchers of an expectation, by the value that stands for each.
type predicates = map[*jsonx.Value]match.Predicate

// encode turns an expectation into JSON, in which a text stands for each Gomega matcher.
func encode(v reflect.Value, nested predicates) (*jsonx.Value, error) {
	if !v.IsValid() {
		return jsonx.Parse([]byte("null"))
	}
	if matcher, isMatcher := v.Interface().(types.GomegaMatcher); isMatcher {
		return encodeMatcher(matcher, nested), nil
	}
	switch {
	case v.Kind() == reflect.Interface:
		return encode(v.Elem(), nested)
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return encodeMap(v, nested)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		return encodeSlice(v, nested)
	}
	text, err := json.Marshal(v.Interface())
	if err != nil {
		return nil, err
	}
	return jsonx.Parse(text)
}

func encodeMatcher(matcher types.GomegaMatcher, nested predicates) *jsonx.Value {
	fields := reflect.Indirect(reflect.ValueOf(matcher))
	name := strings.TrimSuffix(fields.Type().Name(), "Matcher")
	standIn := jsonx.NewString(fmt.Sprintf("%s%+v", name, fields))
	nested[standIn] = func(value *jsonx.Value) (bool, error) {
		// Gomega gives an error for a value of another type, which is the model's mistake and not the test's.
		fits, err := matcher.Match(decode(value))
		return fits && err == nil, nil
	}
	return standIn
}

func encodeMap(v reflect.Value, nested predicates) (*jsonx.Value, error) {
	members := map[string]reflect.Value{}
	for key, value := range v.Seq2() {
		members[key.String()] = value
	}
	object := jsonx.NewObject()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value, err := encode(members[key], nested)
		if err != nil {
			return nil, err
		}
		object.Add(key, value)
	}
	return object, nil
}

func encodeSlice(v reflect.Value, nested predicates) (*jsonx.Value, error) {
	list := jsonx.NewArray()
	for _, item := range v.Seq2() {
		value, err := encode(item, nested)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, value)
	}
	return list, nil
}

func decode(v *jsonx.Value) any {
	switch {
	case v.Is(jsonx.Object):
		object := Args{}
		for _, member := range v.Members {
			object[member.Key] = decode(member.Value)
		}
		return object
	case v.Is(jsonx.Array):
		list := make([]any, len(v.Items))
		for i, item := range v.Items {
			list[i] = decode(item)
		}
		return list
	case v.Is(jsonx.Number):
		if exact := v.Rat(); exact.IsInt() && exact.Num().IsInt64() {
			return int(exact.Num().Int64())
		}
		number, _ := strconv.ParseFloat(v.Text, 64) // a number out of range comes as an infinity
		return number
	case v.Is(jsonx.String):
		return v.Text
	case v.Given():
		return v.True()
	}
	return nil
}
