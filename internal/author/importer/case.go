package importer

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// caseBody returns the case that a conversation makes, without its id, system prompt and tools.
func caseBody(exchanges []*exchange, d *suitewriter.Document) *jsonx.Value {
	body := jsonx.NewObject()
	_, opening := exchanges[0].opening()
	if len(opening) == 1 && opening[0].Role == "user" && isPlain(opening[0]) {
		body.Add("prompt", jsonx.NewString(opening[0].Text))
	} else {
		body.Add("messages", chatForm(opening))
	}
	steps := jsonx.NewArray()
	for i, x := range exchanges {
		step := jsonx.NewObject()
		if i > 0 {
			// Linking has made sure that a step can say it.
			next, _ := x.sequel()
			steps.Items[i-1].Add("results", results(exchanges[i-1].answer.Reply.Calls, next.results))
			if next.user != "" {
				step.Add("user", jsonx.NewString(next.user))
			}
		}
		x.addStep(step, d)
		step.Add("logged", x.logged())
		if fault := x.fault(); fault != "" {
			d.Comment(step.Get("expect"), "The recorded reply fails: "+fault)
		}
		steps.Items = append(steps.Items, step)
	}
	if len(exchanges) > 1 {
		return body.Add("steps", steps)
	}
	body.Members = append(body.Members, steps.Items[0].Members...)
	return body
}

// logged returns the reply as a step keeps it.
func (x *exchange) logged() *jsonx.Value {
	reply := x.answer.Reply
	text := jsonx.NewString(cmp.Or(score.Spoken(reply), reply.Refusal))
	if len(reply.Calls) == 0 {
		return text
	}
	calls := jsonx.NewArray()
	for _, call := range reply.Calls {
		arguments := jsonx.NewString(call.Arguments)
		if v, err := jsonx.Parse([]byte(call.Arguments)); err == nil && v.Is(jsonx.Object) {
			arguments = v
		}
		calls.Items = append(calls.Items, jsonx.Pair(call.Name, arguments))
	}
	if text.Text == "" {
		return jsonx.Pair("calls", calls)
	}
	return jsonx.Pair("text", text).Add("calls", calls)
}

// toolError matches how tools say that they have failed, at the start of a text or in the members of an object.
var toolError = lazy.Regexp(`(?i)^\W*(error|exception|traceback|fail(ed|ure)|(http\W*)?[45]\d\d [a-z])|` +
	`"(errors?|exception)"\s*:\s*(true|"[^"]|\{\s*"|\[\s*["{]|[1-9])|"is_?error"\s*:\s*true|` +
	`"(ok|success)"\s*:\s*false|"status(_?code)?"\s*:\s*("error"|"?[45]\d\d\b)`)

// tagsOf says what a conversation holds, or is nil.
func tagsOf(exchanges []*exchange) *jsonx.Value {
	messages := exchanges[len(exchanges)-1].messages
	userTurns := 0
	failed := false
	for _, m := range messages {
		if m.Role == "user" {
			userTurns++
		}
		failed = failed || m.Role == "tool" && toolError().MatchString(m.Text)
	}
	isParallel := func(x *exchange) bool { return len(x.answer.Reply.Calls) > 1 }
	tags := jsonx.NewArray()
	add := func(tag string, holds bool) {
		if holds {
			tags.Items = append(tags.Items, jsonx.NewString(tag))
		}
	}
	add("multi-turn", len(exchanges) > 1 || userTurns > 1)
	add("tool-error", failed)
	add("parallel", slices.ContainsFunc(exchanges, isParallel))
	if len(tags.Items) == 0 {
		return nil
	}
	return tags
}

// results returns what came back by tool and, where calls of one tool got different results, by arguments.
func results(calls []wire.Call, contents []string) *jsonx.Value {
	if len(calls) == 0 {
		return nil
	}
	byTool := jsonx.NewObject()
	for i, call := range calls {
		if byTool.Get(call.Name) != nil {
			continue
		}
		rules := jsonx.NewArray()
		differ := false
		for j, other := range calls {
			if other.Name == call.Name {
				rules.Items = append(rules.Items, rule(other, contents[j]))
				differ = differ || contents[j] != contents[i]
			}
		}
		if differ {
			byTool.Add(call.Name, rules)
		} else {
			byTool.Add(call.Name, asData(contents[i]))
		}
	}
	return byTool
}

func rule(call wire.Call, content string) *jsonx.Value {
	arguments, _ := jsonx.ParseLoose([]byte(call.Arguments))
	return jsonx.Pair("when", jsonx.Pair("$exact", arguments)).Add("result", asData(content))
}

// longestData is the length past which a result is easier to pass over as one line than as a tree.
const longestData = 2000

// asData writes a result as YAML where a run then sends the very same text, and it is not taken for a list of rules.
func asData(content string) *jsonx.Value {
	text := jsonx.NewString(content)
	if len(content) > longestData {
		return text
	}
	v, err := jsonx.Parse([]byte(content))
	if err != nil || !v.Is(jsonx.Object) && !v.Is(jsonx.Array) || v.String() != content {
		return text
	}
	if slices.ContainsFunc(v.Items, func(item *jsonx.Value) bool { return item.Get("when") != nil }) {
		return text
	}
	return v
}

// prompt returns the user's last words in a request.
func (x *exchange) prompt() string {
	for _, m := range slices.Backward(x.messages) {
		if m.Role == "user" {
			return m.Text
		}
	}
	return ""
}
