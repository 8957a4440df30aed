package suites

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

// Logged is a reply as a log holds it.
type Logged struct {
	Text  string
	Calls []LoggedCall
	// Expected is set where there is no log, and the reply was made from the step's expectation.
	Expected bool
}

// LoggedCall is a call in a log. Arguments is the text that the model wrote.
type LoggedCall struct{ Tool, Arguments string }

// Allowance is a kind of difference from a log. An empty Tool or Path stands for any.
type Allowance struct {
	Kind       runfile.FaultKind
	Tool, Path string
}

// Covers reports whether a fault is of the kind that is allowed.
func (a Allowance) Covers(f runfile.Fault) bool {
	within := a.Path == "" || f.Path == a.Path || strings.HasPrefix(f.Path, a.Path+"/")
	return a.Kind == f.Kind && (a.Tool == "" || a.Tool == f.Tool) && within
}

// Independent reports whether each step is asked from a fixed history, and judged by itself.
func (c *Case) Independent() bool { return len(c.Steps) > 0 && c.Steps[0].Logged != nil }

// Claims counts the texts that a step may put to a judge, and those of them that cannot do without one.
func (s *Step) Claims() (all, needed int) {
	matchers := []*Matcher{s.Reply, s.Output}
	for _, call := range slices.Concat(slices.Concat(s.Expect...), s.ForbidCalls) {
		matchers = append(matchers, call.Arguments)
	}
	for _, m := range matchers {
		its, itsNeeded := match.Of(m).Claims()
		all += its
		needed += itsNeeded
	}
	if s.HoldsToLoggedText() {
		all++
	}
	return all, needed
}

// HoldsToLoggedText reports whether a reply in words should say what the logged one did.
func (s *Step) HoldsToLoggedText() bool {
	return s.Logged != nil && s.Logged.Text != "" && len(s.Logged.Calls) == 0 && s.Reply == nil && s.Output == nil
}

func (p caseParser) readLogged(v *jsonx.Value) *Logged {
	switch {
	case v == nil:
		return nil
	case !v.Is(jsonx.Object):
		return &Logged{Text: p.report.Text(v, "logged")}
	}
	p.report.Mapping(v, "logged", "text", "calls")
	logged := &Logged{Text: p.report.Text(v.Get("text"), "text")}
	for _, item := range document.OneOrMany(v.Get("calls")) {
		if len(item.Members) != 1 {
			p.report(item.Position, "a logged call is one tool's name, with its arguments below it")
			continue
		}
		name := jsonx.NewString(item.Members[0].Key)
		p.qualify(name)
		call := LoggedCall{Tool: name.Text, Arguments: "{}"}
		if arguments := item.Members[0].Value; arguments.Given() {
			call.Arguments = arguments.Plain()
		}
		logged.Calls = append(logged.Calls, call)
	}
	return logged
}

func (p caseParser) readAllowed(step *Step, levels scope) {
	for _, level := range levels {
		for _, item := range document.OneOrMany(level.Get("allow")) {
			if !p.report.Mapping(item, "an entry of allow", "kind", "tool", "path") {
				continue
			}
			allowed := Allowance{
				Kind: runfile.FaultKind(p.report.Text(item.Get("kind"), "kind")),
				Tool: p.report.Text(item.Get("tool"), "tool"),
				Path: p.report.Text(item.Get("path"), "path"),
			}
			if !slices.Contains(runfile.Allowable, allowed.Kind) {
				var kinds []string
				for _, kind := range runfile.Allowable {
					kinds = append(kinds, string(kind))
				}
				p.report(item.Position, "the kind to allow is one of %s", phrase.Some(kinds, len(kinds)))
			}
			if allowed.Path != "" && !strings.HasPrefix(allowed.Path, "/") {
				p.report(item.Position, "a path starts with a slash, as in /%s", allowed.Path)
			}
			if allowed.Tool != "" && p.box == p.toolbox && !p.App && len(p.box.meant(allowed.Tool)) == 0 {
				p.warnOnce(p.file, item.Position, fmt.Sprintf("allow names %q, which is not among the suite's tools%s",
					allowed.Tool, phrase.Suggest(allowed.Tool, p.box.names())))
			}
			step.Allow = append(step.Allow, allowed)
		}
	}
}

// settleHistory gives every step a logged reply, or none. Where a step has none, it is made from the expectation.
func (p caseParser) settleHistory(v *jsonx.Value) {
	hasLog := func(step *Step) bool { return step.Logged != nil }
	independent := slices.ContainsFunc(p.c.Steps, hasLog)
	if given := p.report.Bool(scope{v, p.root}.get("independent"), "independent"); given != nil {
		independent = *given && (independent || len(p.c.Steps) > 1)
	}
	for i, step := range p.c.Steps {
		if !independent {
			step.Logged = nil
			step.Allow = nil
			continue
		}
		if hasLog(step) {
			continue
		}
		if step.Logged = expectedReply(step); step.Logged == nil && i < len(p.c.Steps)-1 {
			p.report(v.Position, "step %d needs `logged`, the reply that later steps go on from, "+
				"as it expects no call with plain values", i+1)
		}
		if step.Logged == nil {
			step.Logged = &Logged{Expected: true}
		}
	}
}

// expectedReply returns the reply that a step spells out, or nil.
func expectedReply(step *Step) *Logged {
	if len(step.Expect) == 0 {
		return nil
	}
	logged := &Logged{Text: match.Of(step.Reply).Source().Str(), Expected: true}
	for _, call := range step.Expect[0] {
		arguments := match.Of(call.Arguments).Source()
		switch {
		case arguments == nil:
			arguments = jsonx.NewObject()
		case hasMatcher(arguments):
			return nil
		}
		logged.Calls = append(logged.Calls, LoggedCall{Tool: call.Tool, Arguments: arguments.String()})
	}
	if logged.Text == "" && len(logged.Calls) == 0 {
		return nil
	}
	return logged
}

func hasMatcher(v *jsonx.Value) bool {
	within := func(member jsonx.Member) bool { return isMatcher(member) || hasMatcher(member.Value) }
	return slices.ContainsFunc(v.Members, within) || slices.ContainsFunc(v.Items, hasMatcher)
}

// followLogged returns a logged reply in a design's names.
func (t *caseTranslator) followLogged(old *Logged) *Logged {
	if old == nil {
		return nil
	}
	logged := &Logged{Text: old.Text, Expected: old.Expected}
	for _, call := range old.Calls {
		v := jsonx.Pair("name", jsonx.NewString(call.Tool)).Add("arguments", jsonx.NewString(call.Arguments))
		t.followPastCall(v)
		logged.Calls = append(logged.Calls, LoggedCall{Tool: v.Get("name").Text, Arguments: v.Get("arguments").Text})
	}
	return logged
}

func (t *caseTranslator) followAllowed(old []Allowance) []Allowance {
	allowed := slices.Clone(old)
	for i, each := range old {
		c := t.changes[each.Tool]
		if c == nil || c.name == "" {
			continue
		}
		allowed[i].Tool = c.name
		if renamed := c.parameters[strings.TrimPrefix(each.Path, "/")]; renamed != "" {
			allowed[i].Path = "/" + renamed
		}
	}
	return allowed
}
