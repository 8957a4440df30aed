package drafting

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/author/vet"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// The tags of drafted cases, besides their kinds.
const (
	ModelWritten = "model-written"
	Review       = "review"
	Unchecked    = "unchecked"
	Mock         = "mock"
)

const (
	longestPrompt = 4000
	// dropsShown is how many drafts are quoted for each reason.
	dropsShown = 3
)

// drop is why a draft is not kept.
type drop struct {
	reason reason
	detail string
}

// take keeps those of an order's drafts that hold up and are needed.
func (w *work) take(o *order, drafts []*jsonx.Value) {
	if len(drafts) == 0 {
		w.Summary.Unreadable++
	}
	if o.lastRound != o.round {
		o.lastRound = o.round
		o.fruitless++
	}
	for _, draft := range drafts {
		w.Summary.Drafted++
		c, dropped := w.check(o, draft)
		if dropped == nil && w.Count > 0 && *o.quota.of(c.kind) == 0 {
			dropped = &drop{reason: spare}
		}
		if dropped != nil {
			w.drop(o, dropped)
			continue
		}
		*o.quota.of(c.kind)--
		w.keep(o, c)
	}
}

func (w *work) drop(o *order, d *drop) {
	w.Summary.dropped[d.reason]++
	if !w.Quick && d.reason != spare && w.Summary.dropped[d.reason] <= dropsShown {
		detail := phrase.Clip(strings.Join(strings.Fields(d.detail), " "), 200)
		w.Say("%s: dropped a draft: %s: %s", phrase.Printable(o.Name), reasons[d.reason], phrase.Printable(detail))
	}
}

func (w *work) keep(o *order, c *Case) {
	w.Cases = append(w.Cases, c)
	w.seen.Add(c.loaded.Prompt(), labelOf(expectedCalls(c.loaded)))
	if o.byMock {
		c.Tags = append(c.Tags, Mock)
		w.Summary.ByMock = true
	}
	if c.kind == noCall {
		o.noCalls++
		o.prompts = append(o.prompts, c.loaded.Prompt())
	} else {
		o.cover(c.loaded)
	}
	o.fruitless = 0
}

// check turns a draft into a case, or says why not.
func (w *work) check(o *order, draft *jsonx.Value) (*Case, *drop) {
	k := kind(draft.Get("kind").Str())
	text := strings.TrimSpace(draft.Get("prompt").Str())
	calls := draft.Get("calls")
	if detail := w.misshapen(k, text, calls); detail != "" {
		return nil, &drop{malformed, detail}
	}
	c := &Case{Tool: o.Definition, Name: o.Name + "-" + string(k), subject: o.subject, kind: k}
	c.Tags = []string{ModelWritten, string(k)}
	c.Fields = jsonx.Pair("prompt", jsonx.NewString(text))
	values, dropped := w.expect(c, calls.List(), vet.Read(text+"\n"+w.system))
	// An echo mostly lacks its values too, and is better known by its own name.
	if given := givesAway(o, text); given != nil {
		return nil, given
	}
	if dropped != nil {
		return nil, dropped
	}
	if k == noCall {
		c.Fields.Add("needs", jsonx.NewArray(jsonx.NewString(o.Name)))
	} else if k == lookAlike && o.rival != nil {
		c.Fields.Add("needs", jsonx.NewArray(jsonx.NewString(o.rival.Name)))
	}
	loaded, err := w.load(c.Fields)
	if err != nil {
		return nil, &drop{malformed, err.Error()}
	}
	c.loaded = loaded
	if twin, found := w.seen.Twin(text, labelOf(expectedCalls(loaded)), values); found {
		return nil, &drop{duplicate, fmt.Sprintf("%q is like %q", phrase.Clip(text, 80), phrase.Clip(twin, 80))}
	}
	return c, nil
}

var callsOfKind = map[kind]int{noCall: 0, direct: 1, lookAlike: 1, parallel: 2}

// misshapen says how a draft contradicts the form, its own kind or the suite, if it does.
func (w *work) misshapen(k kind, prompt string, calls *jsonx.Value) string {
	wanted, known := callsOfKind[k]
	switch {
	case !known || prompt == "":
		return "it lacks a kind or a prompt"
	case utf8.RuneCountInString(prompt) > longestPrompt:
		return fmt.Sprintf("its prompt has over %d characters", longestPrompt)
	case repeatsBrief(prompt):
		return "its prompt repeats the instructions: " + jsonx.Quote(phrase.Clip(prompt, 80))
	case calls.Given() && !calls.Is(jsonx.Array):
		return "its calls are not a list"
	case min(len(calls.List()), 2) != wanted:
		return fmt.Sprintf("a %s case has %s", k, phrase.Count(len(calls.List()), "call"))
	case !w.allows(k):
		return fmt.Sprintf("the suite's settings rule out a %s case", k)
	}
	return ""
}

func givesAway(o *order, text string) *drop {
	prompt := vet.Read(text)
	switch {
	case prompt.Names(o.Definition):
		return &drop{namesTool, jsonx.Quote(text)}
	case prompt.Echoes(o.Definition):
		return &drop{echo, jsonx.Quote(text)}
	}
	return nil
}

// expect gives a case what its prompt lets it expect of the calls, and returns their values as text.
func (w *work) expect(c *Case, calls []*jsonx.Value, prompt *vet.Prompt) (values []string, dropped *drop) {
	matcher := func(a suitewriter.Argument) *jsonx.Value {
		values = append(values, a.Value.Text)
		found := prompt.Find(a)
		switch found.Evidence {
		case vet.Absent:
			dropped = &drop{absentValue, fmt.Sprintf("%s is %s in %s", a.Name, a.Value, c.Fields.Get("prompt"))}
			return a.Value
		case vet.Loose:
			c.loosened = true
			w.Document.Comment(found.Matcher, "was: "+a.Value.Plain())
		case vet.Implied:
			c.implied = true
			w.Document.Comment(found.Matcher, "not in the prompt in so many words")
		case vet.Stated:
		}
		return found.Matcher
	}
	expect := jsonx.NewArray()
	for _, call := range calls {
		arguments, err := tool.Arguments(c.Tool, call.String())
		if err != nil {
			return nil, &drop{breaksSchema, err.Error()}
		}
		expect.Items = append(expect.Items, suitewriter.Expect(c.Tool, arguments, matcher))
	}
	c.Fields.Add("expect", expect)
	return values, dropped
}

// load reads a case back as it will be written, under the suite's own settings.
func (w *work) load(fields *jsonx.Value) (*suites.Case, error) {
	root := jsonx.NewObject()
	root.Members = append(root.Members, w.Shared.Fields()...)
	text, err := w.Document.YAML(root.Add("cases", jsonx.NewArray(fields)))
	if err != nil {
		return nil, err
	}
	beside := filepath.Join(filepath.Dir(w.Path), "draft.yaml")
	suite, err := suites.Parse(beside, text, &suites.Options{Tools: w.Tools, SkipToolChecks: true})
	if err != nil {
		return nil, err
	}
	return suite.Cases[0], nil
}
