package suites

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/internal/distractors"
)

// translator applies a design to one suite.
type translator struct {
	*Translation
	design   *Design
	original *Suite
	// parser reads what the design says about the translated suite, and reports in the design's file.
	*parser
	// before knows the tools by the suite's names, and after by the design's.
	before, after inventory
	// matched holds the design's names that some suite has.
	matched map[*jsonx.Value]bool
	lists   map[listID][]*Tool
}

// inventory is all of a suite's tools. Its own come before its distractors, even by their bare names.
type inventory struct{ own, others *toolbox }

func (i inventory) meant(name string) []*Tool {
	if found := i.own.meant(name); len(found) > 0 {
		return found
	}
	return i.others.meant(name)
}

func (i inventory) all() []*Tool { return slices.Concat(i.own.list, i.others.list) }

// isChosen reports whether the suite's author chose a tool of this name. A built-in distractor gives way to any other.
func (i inventory) isChosen(name string) bool {
	other := i.others.byName[name]
	return i.own.byName[name] != nil || other != nil && !slices.Contains(distractors.Builtin(), other)
}

// Translate returns what the design makes of each suite. A name or an id in the design need be in only one of them.
// The error lists every mistake, a line each, as file:line:column: message.
func (d *Design) Translate(all ...*Suite) ([]*Translation, error) {
	problems := new(document.Problems)
	matched := map[*jsonx.Value]bool{}
	var translators []*translator
	for _, suite := range all {
		translators = append(translators, d.newTranslator(suite, problems, matched))
	}
	isNew := func(added *Tool) bool {
		return !slices.ContainsFunc(translators, func(t *translator) bool { return t.before.isChosen(added.Name) })
	}
	var translations []*Translation
	for _, t := range translators {
		t.translateTools(isNew)
		t.checkNewNames()
		t.translateCases()
		t.translateRetrieval()
		t.warnOfOldNames()
		translations = append(translations, t.Translation)
	}
	if !d.partial {
		d.reportUnmatched(translators, matched, problems.In(d.file))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return translations, nil
}

func (d *Design) newTranslator(suite *Suite, problems *document.Problems, matched map[*jsonx.Value]bool) *translator {
	translated := *suite
	translated.warnings = slices.Concat(suite.warnings, d.warnings)
	p := newParser(d.file, nil)
	p.problems = problems
	p.report = problems.In(d.file)
	p.suite = &translated
	p.today = suite.today
	return &translator{
		Translation: &Translation{Suite: &translated, changes: map[string]*change{}},
		design:      d,
		original:    suite,
		parser:      p,
		before:      inventory{newToolbox(suite.AllTools()), newToolbox(suite.Distractors())},
		matched:     matched,
		lists:       map[listID][]*Tool{},
	}
}

func (t *translator) translateRetrieval() {
	var r Retrieval
	switch own := t.original.Retrieve; {
	case t.design.retrieve != nil:
		r = *t.design.retrieve
		for _, name := range t.design.always() {
			if found := t.resolve(t.after, name.Text, name); found != nil {
				r.Always = appendNew(r.Always, found.Name)
			}
		}
	case own != nil:
		r = *own
		r.Always = t.followNames(own.Always)
	default:
		return
	}
	t.Suite.Retrieve = &r
	t.Suite.checkSearchTool(t.report, t.design.placeOf("retrieve"))
}

// placeOf returns where a key of the design is written, or else where the design is.
func (d *Design) placeOf(key string) jsonx.Position {
	if v := d.source.Get(key); v != nil {
		return v.Position
	}
	return d.source.Position
}

// resolve returns the tool that a name in the design stands for, or nil. written is noted as matched if there is one.
func (t *translator) resolve(among inventory, name string, written *jsonx.Value) *Tool {
	choices := among.meant(name)
	if len(choices) > 0 {
		t.matched[written] = true
	}
	return t.only(choices, name, written.Position)
}

// reportUnmatched reports the names that no suite has.
func (d *Design) reportUnmatched(all []*translator, matched map[*jsonx.Value]bool, report document.Reporter) {
	var before, after, parameters, ids []string
	for _, t := range all {
		before = append(before, tool.Names(t.before.all())...)
		after = append(after, tool.Names(t.after.all())...)
		parameters = append(parameters, t.renamable()...)
		for _, c := range t.original.Cases {
			ids = append(ids, c.ID)
		}
	}
	check := func(key, name *jsonx.Value, what string, known []string) {
		if !matched[key] {
			report(name.Position, "%s %q%s", what, name.Text, phrase.Suggest(name.Text, known))
		}
	}
	for _, pattern := range d.removed {
		check(pattern, pattern, "there is nothing to remove: no tool matches", before)
	}
	for _, member := range d.renamed {
		check(member.Value, keyOf(member), "no tool or tool.parameter is named", slices.Concat(before, parameters))
	}
	for _, m := range d.mapped {
		check(m.from, m.from, "no tool is named", before)
	}
	for _, name := range d.always() {
		check(name, name, "with this design no tool is named", after)
	}
	for _, member := range d.rewrites {
		check(member.Value, keyOf(member), "no case has the id", ids)
	}
}
