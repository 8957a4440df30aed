package revision

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Side is today's cases of one suite, with the definitions and system prompts of a commit.
type Side struct {
	// Suite holds them under today's ids. It lacks those that the commit can neither express nor supply.
	Suite *suites.Suite
	// Added and Removed hold the ids that only today's suite has, and only the commit's.
	// Edited holds those of the cases with other messages or expectations.
	Added, Removed, Edited []string

	today, then *suites.Suite
	// known holds all the tools of the commit's suite.
	known []*suites.Tool
	byID  map[string]*suites.Case
	// sameLists remembers comparisons of two lists of tools, which most cases share.
	sameLists map[listPair]bool
}

type listPair struct {
	a, b             **suites.Tool
	lengthA, lengthB int
}

// NewSide makes the base side of the cases that are selected.
func NewSide(today, then *suites.Suite, selected func(*suites.Case) bool) *Side {
	s := &Side{today: today, then: then, byID: map[string]*suites.Case{}, sameLists: map[listPair]bool{}}
	s.known = then.AllTools()
	s.Suite = new(*then)
	s.Suite.Name = today.Name
	s.Suite.Require = nil
	s.Suite.Cases = nil
	versions := s.pair()
	for _, c := range today.Cases {
		if !selected(c) {
			continue
		}
		if versions[c] == nil {
			s.Added = append(s.Added, c.ID)
		} else if plan.CaseHash(versions[c]) != plan.CaseHash(c) {
			s.Edited = append(s.Edited, c.ID)
		}
		if base := s.baseOf(c, versions[c]); base != nil {
			s.Suite.Cases = append(s.Suite.Cases, base)
			s.byID[c.ID] = base
		}
	}
	return s
}

// pair finds each case's version at the commit, by its id or else by its messages, and notes those that are left.
func (s *Side) pair() map[*suites.Case]*suites.Case {
	versions := map[*suites.Case]*suites.Case{}
	left := slices.Clone(s.then.Cases)
	id := func(c *suites.Case) string { return c.ID }
	for _, keyOf := range []func(*suites.Case) string{id, conversationOf} {
		waiting := map[string]*suites.Case{}
		for _, c := range left {
			waiting[keyOf(c)] = c
		}
		taken := map[*suites.Case]bool{}
		for _, c := range s.today.Cases {
			if version := waiting[keyOf(c)]; version != nil && versions[c] == nil && !taken[version] {
				versions[c] = version
				taken[version] = true
			}
		}
		left = slices.DeleteFunc(left, func(c *suites.Case) bool { return taken[c] })
	}
	for _, c := range left {
		s.Removed = append(s.Removed, c.ID)
	}
	return versions
}

// baseOf returns what the base side is asked for a case, or nil. version is the commit's, and may be nil.
func (s *Side) baseOf(c, version *suites.Case) *suites.Case {
	base := *c
	base.Accepted = ""
	if version == nil {
		s.inherit(&base)
	} else {
		takeOver(&base, version)
	}
	base.Needs = nil
	for _, needed := range c.Needs {
		d := tool.Find(base.Tools, needed.Name)
		if d == nil && tool.Find(s.then.Distractors(), needed.Name) != nil {
			d = tool.Find(s.then.Distractors(), needed.Name)
			base.Tools = append(slices.Clip(base.Tools), d)
		}
		if d != nil {
			base.Needs = append(base.Needs, d)
		}
	}
	switch {
	case s.sameRequests(c, &base):
		return &base
	case version == nil && Expressible(c, base.Tools):
		return &base
	case version == nil:
		return nil
	case Expressible(c, base.Tools) && !s.followsEdit(c, version):
		return &base
	}
	base = *version
	base.ID = c.ID
	return &base
}

// followsEdit reports whether a case's expectation was edited along with its tools or its system prompt. The base side
// was never meant to meet the new one, so it is judged by its own.
func (s *Side) followsEdit(c, version *suites.Case) bool {
	if conversationOf(c) != conversationOf(version) || plan.CaseHash(c) == plan.CaseHash(version) {
		return false
	}
	differs := func(name string) bool {
		now := tool.Find(c.Tools, name)
		then := tool.Find(version.Tools, name)
		return (now == nil) != (then == nil) || now != nil && !sameTool(now, then)
	}
	otherSettings := !slices.EqualFunc(c.Steps, version.Steps, sameSettings)
	return otherSettings || c.System != version.System ||
		slices.ContainsFunc(slices.Concat(spokenOf(c), spokenOf(version)), differs)
}

// spokenOf names the tools that a case needs, ignores or has results for.
func spokenOf(c *suites.Case) []string {
	names := tool.Names(c.Needs)
	for _, step := range c.Steps {
		names = append(names, step.Ignore...)
		for _, result := range step.Results {
			names = append(names, result.Tool)
		}
	}
	return names
}

// inherit gives an added case the commit's tools and system prompt, where today it has the suite's.
func (s *Side) inherit(c *suites.Case) {
	if c.System == s.today.System {
		c.System = s.then.System
	}
	count := len(s.today.Tools)
	if count > 0 && len(c.Tools) >= count && slices.Equal(c.Tools[:count], s.today.Tools) {
		c.Tools = s.then.Tools
		return
	}
	var own []*suites.Tool
	for _, d := range c.Tools {
		namesake := tool.Find(s.known, d.Name)
		switch {
		case namesake == nil:
		case slices.Contains(s.today.Tools, d):
			own = append(own, namesake)
		default:
			own = append(own, d)
		}
	}
	c.Tools = own
}

// takeOver gives a case all that its earlier version sends, but for what the user says.
func takeOver(c, version *suites.Case) {
	c.Tools = version.Tools
	c.System = version.System
	c.Accepted = version.Accepted
	if conversationOf(c) == conversationOf(version) {
		c.Messages = version.Messages
	} else {
		isSaid := func(message json.RawMessage) bool { return !isSystem(message) }
		systems := slices.DeleteFunc(slices.Clone(version.Messages), isSaid)
		c.Messages = slices.Concat(systems, slices.DeleteFunc(slices.Clone(c.Messages), isSystem))
	}
	c.Steps = slices.Clone(c.Steps)
	for i, then := range version.Steps[:min(len(version.Steps), len(c.Steps))] {
		step := *c.Steps[i]
		step.ToolChoice = then.ToolChoice
		step.ParallelToolCalls = then.ParallelToolCalls
		step.ResponseSchema = then.ResponseSchema
		c.Steps[i] = &step
	}
}

func isSystem(message json.RawMessage) bool {
	role := gjson.GetBytes(message, "role").Str
	return role == "system" || role == "developer"
}

// conversationOf is a case's opening without the system's messages, which are under test.
func conversationOf(c *suites.Case) string {
	var text []byte
	for _, message := range c.Messages {
		if !isSystem(message) {
			text = append(text, message...)
		}
	}
	return string(text)
}

// Expressible reports whether some tools are those that a case expects and ignores.
func Expressible(c *suites.Case, tools []*suites.Tool) bool {
	fits := true
	misfit := func(jsonx.Position, string, ...any) { fits = false }
	isLacking := func(name string) bool { return tool.Find(c.Tools, name) != nil && tool.Find(tools, name) == nil }
	for _, step := range c.Steps {
		if slices.ContainsFunc(step.Ignore, isLacking) {
			return false
		}
		for _, call := range slices.Concat(step.Expect...) {
			d := tool.Find(tools, call.Tool)
			if d == nil {
				return false
			}
			match.Of(call.Arguments).Check(tool.SchemaOf(d).Node, d.Name, misfit)
		}
	}
	return fits
}

// Unchanged reports whether both sides make the very same requests of one of today's cases.
// In a sweep, those hold distractors too.
func (s *Side) Unchanged(c *suites.Case, sweep bool) bool {
	base := s.byID[c.ID]
	if base == nil || !s.sameRequests(c, base) || !reflect.DeepEqual(s.today.Retrieve, s.then.Retrieve) {
		return false
	}
	return !sweep || s.sameTools(s.today.Distractors(), s.then.Distractors())
}

func (s *Side) sameRequests(a, b *suites.Case) bool {
	sameText := func(x, y json.RawMessage) bool { return bytes.Equal(x, y) }
	return a.System == b.System && slices.EqualFunc(a.Messages, b.Messages, sameText) &&
		s.sameTools(a.Tools, b.Tools) && slices.EqualFunc(a.Steps, b.Steps, sameSettings)
}

func sameSettings(a, b *suites.Step) bool {
	if (a.ResponseSchema == nil) != (b.ResponseSchema == nil) {
		return false
	}
	return a.ToolChoice == b.ToolChoice && reflect.DeepEqual(a.ParallelToolCalls, b.ParallelToolCalls) &&
		(a.ResponseSchema == nil || sameTool(a.ResponseSchema, b.ResponseSchema))
}

func (s *Side) sameTools(a, b []*suites.Tool) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b)
	}
	key := listPair{&a[0], &b[0], len(a), len(b)}
	if _, known := s.sameLists[key]; !known {
		s.sameLists[key] = slices.EqualFunc(a, b, sameTool)
	}
	return s.sameLists[key]
}

// sameTool goes by both forms, since each has members that the other drops.
func sameTool(a, b *suites.Tool) bool {
	return tool.Same(a, b) && bytes.Equal(tool.Bare(a), tool.Bare(b))
}
