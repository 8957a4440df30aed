package starter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

var casesForm = &tool.Definition{
	Name:        "write_cases",
	Description: "Hand in the test cases.",
	Parameters: []byte(`{"type":"object","properties":{"cases":{"type":"array",` +
		`"items":{"type":"object","properties":{` +
		`"kind":{"type":"string","enum":["direct","look-alike","no-call","parallel"]},` +
		`"prompt":{"type":"string","description":"What a user says."},` +
		`"calls":{"type":"array","description":"The arguments of each right call of the tool.",` +
		`"items":{"type":"object"}}},` +
		`"required":["kind","prompt","calls"]}}},"required":["cases"]}`),
}

const brief = `Write four test cases for the tool below. Each is what a real user might say, ` +
	`with the arguments of the right calls of this tool. ` +
	`The user's words must give every value, and must not name the tool.
- direct: a plain request, with one call.
- look-alike: a request for this tool that sounds as if it were for %s, with one call.
- no-call: a remark on the same subject that needs no tool, with no call.
- parallel: a request that needs this tool twice, with two calls.

The tool:
%s`

// drafts returns the cases that the writer makes for a tool and that hold up.
func (s *Suite) drafts(d *tool.Definition) (cases []*jsonx.Value, err error) {
	if s.Writer == nil {
		return nil, nil
	}
	rival := s.nearest(d)
	described := "another tool"
	if rival != nil {
		described = fmt.Sprintf("the tool %s (%q)", rival.Name, phrase.Clip(rival.Description, 300))
	}
	fields, _, err := s.Writer.Consult(d.Name, fmt.Sprintf(brief, described, tool.Bare(d)), casesForm)
	if err != nil {
		return nil, err
	}
	for _, drafted := range fields.Get("cases").List() {
		if c, err := s.check(drafted, d, rival); err != nil {
			s.Say("%s: dropped a draft: %v", d.Name, err)
		} else {
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		s.Say("%s: no usable draft, so it gets a placeholder", d.Name)
	}
	return cases, nil
}

func (s *Suite) nearest(d *tool.Definition) (rival *tool.Definition) {
	summaries := make([]string, len(s.Tools))
	for i, other := range s.Tools {
		summaries[i] = tool.Summary(other)
	}
	vectors := words.Vectors(summaries)
	best := -1.0
	own := vectors[slices.Index(s.Tools, d)]
	for i, other := range s.Tools {
		if similarity := own.Similarity(vectors[i]); other != d && tool.IsFunction(other) && similarity > best {
			rival = other
			best = similarity
		}
	}
	return rival
}

// check turns a draft into a case, unless it contradicts its kind or the tool's schema.
func (s *Suite) check(drafted *jsonx.Value, d, rival *tool.Definition) (*jsonx.Value, error) {
	kind := drafted.Get("kind").Str()
	prompt := strings.TrimSpace(drafted.Get("prompt").Str())
	calls := drafted.Get("calls").List()
	wanted, known := map[string]int{"no-call": 0, "direct": 1, "look-alike": 1, "parallel": 2}[kind]
	switch {
	case !known || prompt == "":
		return nil, errors.New("it lacks a kind or a prompt")
	case min(len(calls), 2) != wanted:
		return nil, fmt.Errorf("a %s case has %s", kind, phrase.Count(len(calls), "call"))
	}
	expect := jsonx.NewArray()
	for _, call := range calls {
		arguments, err := tool.Arguments(d, call.String())
		if err != nil {
			return nil, fmt.Errorf("its arguments break the schema: %w", err)
		}
		expect.Items = append(expect.Items, s.document.Expectation(d, arguments))
	}
	c := s.newCase(d.Name+"-"+kind, prompt, "model-written", kind).Add("expect", expect)
	if kind == "no-call" {
		c.Add("needs", texts(d.Name))
	} else if kind == "look-alike" && rival != nil {
		c.Add("needs", texts(rival.Name))
	}
	alone := jsonx.Pair("cases", jsonx.NewArray(c)).Append(nil)
	_, err := suites.Parse("draft.json", alone, &suites.Options{Tools: s.Tools})
	return c, err
}
