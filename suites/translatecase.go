package suites

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// caseTranslator makes c, the translation of one case.
type caseTranslator struct {
	*translator
	old, c *Case
	// edited is set once an expected call is no longer the suite's.
	edited bool
}

func (t *translator) translateCases() {
	var system *string
	if t.design.system != nil {
		system = new(t.withToday(*t.design.system, t.design.placeOf("system")))
	}
	rewrites := t.design.source.Get("cases").Getter()
	t.Suite.Cases = make([]*Case, len(t.original.Cases))
	for i, old := range t.original.Cases {
		c := *old
		ct := &caseTranslator{translator: t, old: old, c: &c}
		ct.translate(rewrites(old.ID))
		if system != nil {
			c.replaceSystem(*system)
		}
		if system != nil || tool.Instructions(t.design.added) != "" {
			c.System = t.Suite.instructed(c.ownSystem, slices.Concat(t.design.added, old.Tools))
		}
		t.Suite.Cases[i] = &c
	}
}

func (t *caseTranslator) translate(rewrite *jsonx.Value) {
	t.c.Tools = t.followList(t.old.Tools)
	if len(t.changes)+len(t.fresh) == 0 && rewrite == nil {
		return
	}
	t.c.Messages = t.followMessages()
	t.c.Exclude = t.followNames(t.old.Exclude)
	t.c.Needs = t.follow(t.neededBy(rewrite))
	t.c.Steps = nil
	if rewrite == nil {
		for _, step := range t.old.Steps {
			t.c.Steps = append(t.c.Steps, t.followStep(step))
		}
	} else {
		t.matched[rewrite] = true
		t.rewrite(rewrite)
	}
	t.c.tempting = nil
	if rewrite.Get("needs") == nil {
		for _, name := range t.old.tempting {
			t.requireKept(name, "needs")
		}
		t.c.tempting = t.followNames(t.old.tempting)
	}
	t.c.Tools = including(t.c.Tools, t.c.Needs)
	for _, d := range t.c.Needs {
		t.notice(d)
	}
	if t.edited && t.old.Leaderboard != nil {
		t.c.Leaderboard = nil
		t.warnOnce(t.design.file, t.design.source.Position,
			"BFCL's answers cannot follow a design, so --scoring bfcl cannot judge a case that it changes")
	}
}

// neededBy returns the tools that the case still needs, by their old definitions.
func (t *caseTranslator) neededBy(rewrite *jsonx.Value) []*Tool {
	if rewrite.Get("needs") == nil {
		return t.old.Needs
	}
	isReplaced := func(d *Tool) bool { return slices.Contains(t.old.tempting, d.Name) }
	return slices.DeleteFunc(slices.Clone(t.old.Needs), isReplaced)
}

// mistake reports, at a place in the design, what it does to this case.
func (t *caseTranslator) mistake(at jsonx.Position, format string, args ...any) {
	place := t.old.File
	if t.old.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, t.old.Line)
	}
	t.report(at, "the case %s (%s): %s", t.old.ID, place, fmt.Sprintf(format, args...))
}

// requireKept reports a tool that is removed with no map, though the case does something with it.
func (t *caseTranslator) requireKept(name, does string) {
	if c := t.changes[name]; c != nil && c.name == "" {
		t.mistake(c.at, "it %s %s, which is removed; say under map what its calls become, or under cases what to check",
			does, name)
	}
}

// definitionOf returns the tool that the case has under one of the design's names, or nil.
func (t *caseTranslator) definitionOf(name string) *Tool {
	for _, list := range [][]*Tool{t.c.Needs, t.c.Tools, t.after.meant(name)} {
		if d := tool.Find(list, name); d != nil {
			return d
		}
	}
	return nil
}

func (t *caseTranslator) followMessages() []json.RawMessage {
	messages := slices.Clone(t.old.Messages)
	for i, text := range messages {
		message, _ := jsonx.Parse(text) // the suite wrote it
		changed := message.Get("role").Str() == "tool" && t.followPastCall(message)
		for _, call := range message.Get("tool_calls").List() {
			changed = t.followPastCall(call.Get("function")) || changed
		}
		if changed {
			messages[i] = message.Append(nil)
		}
	}
	return messages
}

// followPastCall edits the name, and any arguments, of a call or a result in a message. It reports whether it did.
func (t *caseTranslator) followPastCall(call *jsonx.Value) bool {
	name := call.Get("name").Str()
	c := t.changes[name]
	if c == nil {
		return false
	}
	if c.name == "" {
		t.warnOnce(t.design.file, c.at, name+" is removed with no map, so calls of it in messages stay as they are")
		return false
	}
	call.Set("name", jsonx.NewString(c.name))
	old, _ := jsonx.Parse([]byte(call.Get("arguments").Str())) // a history may hold a call that was malformed
	if arguments := c.arguments(old); old != nil && arguments.String() != old.String() {
		call.Set("arguments", jsonx.NewString(arguments.String()))
	}
	return true
}

// replaceSystem sets the system prompt. A case that has none may have one as its first message.
func (c *Case) replaceSystem(system string) {
	if c.ownSystem == "" && len(c.Messages) > 1 {
		first, _ := jsonx.Parse(c.Messages[0])
		if role := first.Get("role").Str(); role == "system" || role == "developer" {
			c.Messages = c.Messages[1:]
		}
	}
	c.ownSystem = system
}
