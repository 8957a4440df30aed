package suites

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Sending is what a program sent for a prompt.
type Sending struct {
	// Request is nil where the rest is borrowed from another prompt, for a case that will not be asked.
	Request *runfile.Sent
	System  string
	Tools   []*Tool
}

// SentBy returns the suite with a program's tools and system prompts in the place of its own, and checks the cases
// against them. sendings has one for each case's prompt.
func (s *Suite) SentBy(sendings map[string]*Sending) (*Suite, error) {
	if s.source == nil {
		return nil, fmt.Errorf("%s: a leaderboard's cases have their own tools, and go with no --app", s.File)
	}
	p := newParser(s.File, &Options{App: true})
	p.sendings = sendings
	var last []*Tool
	for _, c := range s.Cases {
		if tools := sendings[c.Prompt()].Tools; !slices.Equal(tools, last) {
			p.Tools = including(p.Tools, tools)
			last = tools
		}
	}
	sent, err := p.parseKeeping(s.source(), s.source)
	if err != nil {
		return nil, err
	}
	sent.distractors = s.distractors
	sent.distinct = s.distinct
	return sent, nil
}

// parseKeeping is parse for a suite that can be read again, once a program has given it tools.
func (p *parser) parseKeeping(root *jsonx.Value, again func() *jsonx.Value) (*Suite, error) {
	suite, err := p.parse(root)
	if suite != nil {
		suite.source = again
	}
	return suite, err
}

// programsTools returns those of any case. Another name may be that of a tool which the program has dropped.
func (p *parser) programsTools() *toolbox {
	box := newToolbox(p.Tools)
	box.incomplete = true
	return box
}

// takeSending gives the case what the program sent, and returns the tools that it may name.
func (p caseParser) takeSending(levels scope) *toolbox {
	sending := p.sendings[p.c.Prompt()]
	if sending == nil {
		return p.toolbox
	}
	for _, key := range []string{"tools", "system", "tool_choice", "parallel_tool_calls"} {
		if v := levels.get(key); v != nil {
			p.warnOnce(p.file, v.Position, "`"+key+"` is not used, as the program's own request is what is tested")
		}
	}
	p.c.Sent = sending.Request
	p.c.Tools = slices.Clip(sending.Tools)
	p.c.ownSystem = sending.System
	p.c.System = sending.System
	box := newToolbox(slices.Concat(sending.Tools, p.toolbox.list))
	box.incomplete = true
	return box
}

func (p *parser) warnOfUnoffered(box *toolbox, name string, at jsonx.Position) {
	if len(box.list) > 0 {
		p.warnOnce(p.file, at, fmt.Sprintf("the program's first request offers no tool named %q%s", name,
			phrase.Suggest(name, box.names())))
	}
}
