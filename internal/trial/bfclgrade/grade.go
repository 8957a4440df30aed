// Package bfclgrade gives the verdicts of the Berkeley Function Calling
// Leaderboard's single-turn grader, its oddities included.
//
// It may assume that the entry is JSON, as the importer stored it. It shares no rule with package score, because
// its one aim is to agree with the leaderboard, down to the names of the errors.
package bfclgrade

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	simple   = "simple_function_checker"
	multiple = "multiple_function_checker"
	parallel = "parallel_function_checker_no_order"
)

type call struct {
	name      string
	arguments *jsonx.Value
}

// Grade returns the leaderboard's error type, or "" for a pass. original is a case's Leaderboard field.
func Grade(original []byte, reply *wire.Reply) string {
	entry := jsonx.MustParse(string(original))
	category := entry.Get("category").Str()
	calls, undecoded := decode(reply)
	hasCall := undecoded == "" && len(calls) > 0
	switch {
	case strings.Contains(category, "irrelevance"):
		return unless(!hasCall, "irrelevance_error:decoder_success")
	case strings.Contains(category, "relevance"):
		return unless(hasCall, "relevance_error:decoder_failed")
	case undecoded != "":
		return undecoded
	}
	checker := checkerOf(category)
	truth := entry.Get("ground_truth").List()
	switch {
	case len(calls) != len(truth):
		return checker + ":wrong_count"
	case checker == parallel || len(truth) == 0:
		return gradeInAnyOrder(entry.Get("function"), truth, calls)
	}
	return gradeCall(entry.Get("function"), truth[0], calls[0])
}

func checkerOf(category string) string {
	switch {
	case strings.Contains(category, "parallel"):
		return parallel
	case strings.Contains(category, "multiple"):
		return multiple
	}
	return simple
}

// gradeInAnyOrder takes the first fit and never revises it, so that it misses some pairings, as the leaderboard does.
func gradeInAnyOrder(functions *jsonx.Value, truth []*jsonx.Value, calls []call) string {
	for _, expected := range truth {
		claimed := slices.IndexFunc(calls, func(c call) bool { return gradeCall(functions, expected, c) == "" })
		if claimed < 0 {
			return parallel + ":cannot_find_match"
		}
		calls = slices.Delete(calls, claimed, claimed+1)
	}
	return ""
}

func unless(holds bool, errorType string) string {
	if holds {
		return ""
	}
	return errorType
}

func decode(reply *wire.Reply) (calls []call, errorType string) {
	const failed = "ast_decoder:decoder_failed"
	if len(reply.Calls) == 0 && reply.Text != "" {
		return nil, failed
	}
	for _, made := range reply.Calls {
		arguments, err := jsonx.ParseLoose([]byte(made.Arguments))
		if err != nil {
			return nil, failed
		}
		if !arguments.Is(jsonx.Object) {
			errorType = "ast_decoder:decoder_wrong_output_format"
		}
		calls = append(calls, call{made.Name, arguments})
	}
	return calls, errorType
}

// sameName allows for the leaderboard's sending dots as underscores, since OpenAI refuses a dot in a name.
func sameName(a, b string) bool {
	return strings.ReplaceAll(a, ".", "_") == strings.ReplaceAll(b, ".", "_")
}

func gradeCall(functions, expected *jsonx.Value, made call) string {
	if len(expected.Members) == 0 || !sameName(expected.Members[0].Key, made.name) {
		return simple + ":wrong_func_name"
	}
	var parameters *jsonx.Value
	for _, function := range functions.List() {
		if parameters == nil && sameName(function.Get("name").Str(), made.name) {
			parameters = function.Get("parameters")
		}
	}
	for _, name := range parameters.Get("required").List() {
		if made.arguments.Get(name.Str()) == nil {
			return simple + ":missing_required"
		}
	}
	wanted := expected.Members[0].Value
	for _, argument := range made.arguments.Members {
		property := parameters.Get("properties").Get(argument.Key)
		options := wanted.Get(argument.Key)
		if property == nil || options == nil {
			return simple + ":unexpected_param"
		}
		if errorType := gradeValue(argument.Value, property, options.List()); errorType != "" {
			return errorType
		}
	}
	return unless(omitsOnlyOptional(made.arguments, wanted), simple+":missing_optional")
}

func omitsOnlyOptional(given, template *jsonx.Value) bool {
	return !slices.ContainsFunc(template.Fields(), func(wanted jsonx.Member) bool {
		return given.Get(wanted.Key) == nil && !slices.ContainsFunc(wanted.Value.List(), isBlank)
	})
}
