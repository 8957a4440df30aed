// Package bfcl rewrites the single-turn files of the Berkeley Function Calling
// Leaderboard as cases of a suite. It assumes that the suite's parser checks what it returns.
package bfcl

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// Entry is one case.
type Entry struct {
	// Case is in the suite format, expecting no call; Expect holds the calls that are really expected.
	Case, Expect *jsonx.Value
	AnyCall      bool
	// Original holds the category, and the tools and ground truth as the leaderboard wrote them.
	Original []byte
}

// Recognize reports whether text is a file of the leaderboard's cases.
func Recognize(text []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if !bytes.HasPrefix(first, []byte("{")) {
		return false
	}
	return gjson.GetBytes(first, "question").IsArray() && gjson.GetBytes(first, "id").Exists()
}

var numbering = regexp.MustCompile(`_[\d-]+$`)

// Convert returns the suite's name, its cases and the other files that it read.
func Convert(file string, text []byte, problems *document.Problems) (name string, entries []Entry, read []string) {
	report := problems.In(file)
	answerFile := filepath.Join(filepath.Dir(file), "possible_answer", filepath.Base(file))
	var truths map[string]*jsonx.Value
	for line := range document.Lines(text, report) {
		id, turns := line.Get("id").Str(), line.Get("question").List()
		if id == "" || len(turns) != 1 || !line.Get("function").Is(jsonx.Array) {
			report(line.Position, "a leaderboard case needs an id, a question of one turn and a list of functions")
			continue
		}
		category := numbering.ReplaceAllString(id, "")
		var truth *jsonx.Value
		if !strings.Contains(category, "relevance") {
			if truths == nil {
				truths = readTruths(answerFile, file, problems)
				if truths == nil {
					return "", nil, nil
				}
				read = []string{answerFile}
			}
			truth = truths[id]
			if !truth.Is(jsonx.Array) {
				report(line.Position, "%s has no ground truth for %s", answerFile, id)
				continue
			}
		}
		entries = append(entries, convert(line, category, truth))
	}
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), entries, read
}

func readTruths(path, from string, problems *document.Problems) map[string]*jsonx.Value {
	text, err := document.ReadText(path, document.MaxBytes)
	if err != nil {
		err = fmt.Errorf("the expected calls belong in possible_answer/ beside this file: %w", err)
		problems.Include(err, from, jsonx.Position{Line: 1})
		return nil
	}
	truths := map[string]*jsonx.Value{}
	for line := range document.Lines(text, problems.In(path)) {
		truths[line.Get("id").Str()] = line.Get("ground_truth")
	}
	return truths
}

// sendable replaces the dots in a name, which most APIs refuse.
func sendable(name string) string { return strings.ReplaceAll(name, ".", "_") }

func convert(line *jsonx.Value, category string, truth *jsonx.Value) Entry {
	tools, schemas := line.Get("function").Clone(), map[string]*jsonx.Value{}
	for _, function := range tools.Items {
		if name := function.Get("name"); name != nil {
			name.Text = sendable(name.Text)
			schemas[name.Text] = function.Get("parameters")
		}
		*function = *function.Keep(func(key string) bool {
			return key == "name" || key == "description" || key == "parameters"
		})
		schema.Walk(function.Get("parameters"), func(sub *jsonx.Value, _ string, _ int) { tidy(sub) })
	}
	expect := jsonx.NewArray()
	for _, call := range truth.List() {
		for _, member := range call.Members {
			name := sendable(member.Key)
			expect.Items = append(expect.Items, jsonx.Pair(name, arguments(member.Value, schemas[name])))
		}
	}
	c := jsonx.Pair("id", line.Get("id")).Add("tags", jsonx.NewString(category)).
		Add("messages", line.Get("question").Items[0]).
		Add("tools", tools).Add("expect", jsonx.NewArray())
	c.Position = line.Position
	original := jsonx.Pair("category", jsonx.NewString(category)).
		Add("function", line.Get("function")).Add("ground_truth", truth)
	anyCall := truth == nil && !strings.Contains(category, "irrelevance")
	return Entry{Case: c, Expect: expect, AnyCall: anyCall, Original: original.Append(nil)}
}

var typeNames = map[string]string{"dict": "object", "float": "number", "tuple": "array", "any": "string"}

// tidy makes one level of a schema something that APIs accept and right answers can satisfy.
func tidy(sub *jsonx.Value) {
	declared := sub.Get("type")
	if proper, ok := typeNames[declared.Str()]; ok {
		declared.Text = proper
	}
	choices := sub.Get("enum")
	isText := func(v *jsonx.Value) bool { return v.Is(jsonx.String) }
	if choices != nil && declared.Str() != "string" && slices.ContainsFunc(choices.Items, isText) {
		*sub = *sub.Without("enum")
		if items := sub.Get("items"); items.Get("type").Str() == "string" {
			items.Set("enum", choices)
		}
	}
	if declared.Str() == "array" && sub.Get("items") == nil {
		sub.Add("items", jsonx.NewObject())
	}
	if sub.Get("default").Is(jsonx.Null) && declared.Is(jsonx.String) {
		sub.Set("type", jsonx.NewArray(declared, jsonx.NewString("null")))
		if choices := sub.Get("enum"); choices != nil {
			choices.Items = append(choices.Items, &jsonx.Value{})
		}
	}
}
