package suites

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/internal/bfcl"
)

// The keys of each level. A level inherits the shared ones from the level above.
var (
	sharedStepKeys = []string{
		"tool_choice", "parallel_tool_calls", "serial", "ordered", "forbid", "ignore", "results",
		"response_schema", "max_rounds", "relax", "allow",
	}
	sharedCaseKeys = []string{"system", "tags", "tools", "needs", "exclude", "independent", "logged_by"}
	checkKeys      = []string{"expect", "expect_any", "reply", "output", "logged"}

	suiteKeys = slices.Concat(
		[]string{"name", "description", "version", "$schema", "today", "distractors", "require", "retrieve", "cases"},
		[]string{"accept", "own_tools", "side_effects", tool.InstructionsKey},
		sharedCaseKeys, sharedStepKeys)
	caseKeys = slices.Concat([]string{"id", "description", "prompt", "messages", "steps", "conversation"},
		checkKeys, sharedCaseKeys, sharedStepKeys)
	stepKeys   = slices.Concat([]string{"user"}, checkKeys, sharedStepKeys)
	scoreNames = []string{"pass", "selection", "valid", "arguments", "parallel", "retrieved"}
)

// Options adjust how a suite is read. The zero value is right for most uses.
type Options struct {
	// Tools join the suite's own, replacing those of the same name.
	Tools []*Tool
	// SkipToolChecks accepts invalid schemas and repeated names, for a caller that reports them itself.
	SkipToolChecks bool
	// SkipCases reads only the suite's own tools, for where its cases may no longer fit them.
	SkipCases bool
	// App reads the suite for a program, whose own requests will give the tools. Their names are checked then.
	App bool
}

type parser struct {
	Options
	file     string
	problems *document.Problems
	report   document.Reporter
	suite    *Suite
	root     *jsonx.Value
	toolbox  *toolbox
	// unlisted holds the suite's copies of tools that the servers no longer list.
	unlisted []*Tool
	// holdsCopies is set once the suite has had a copy of a served tool, and used holds the tools that it names.
	holdsCopies bool
	used        []*Tool
	// toolboxes, toolFiles and systems keep what many cases share from being read many times.
	toolboxes map[*jsonx.Value]*toolbox
	toolFiles map[string][]*Tool
	systems   map[*jsonx.Value]string
	ids       map[string]*Case
	// today is nil where the suite sets no date.
	today *time.Time
	// attachedBytes sums the images and documents that have been read.
	attachedBytes int
	// relax is that of the step being read.
	relax schema.Relax
	// sendings holds, by prompt, what a program sent. It is nil until one has.
	sendings map[string]*Sending
}

// Parse reads a suite from YAML, JSON or a file of the Berkeley Function
// Calling Leaderboard. file gives the format and the default name, and paths in
// the suite are relative to it. The error lists every mistake, a line each, as
// file:line:column: message. options may be nil.
func Parse(file string, text []byte, options *Options) (*Suite, error) {
	if bfcl.Recognize(text) {
		return parseLeaderboard(file, text)
	}
	root, err := document.Parse(file, text)
	if err != nil && root == nil {
		return nil, err
	}
	p := newParser(file, options)
	p.problems.Include(err, file, jsonx.Position{})
	return p.parseKeeping(root, func() *jsonx.Value {
		again, _ := document.Parse(file, text)
		return again
	})
}

func newParser(file string, options *Options) *parser {
	p := &parser{file: file, problems: new(document.Problems), Options: *cmp.Or(options, &Options{}),
		toolboxes: map[*jsonx.Value]*toolbox{}, toolFiles: map[string][]*Tool{}, ids: map[string]*Case{},
		systems: map[*jsonx.Value]string{}}
	p.report = p.problems.In(file)
	return p
}

func (p *parser) parse(root *jsonx.Value) (*Suite, error) {
	// Keys that start with x- are a place for YAML anchors.
	if root.Is(jsonx.Object) {
		root = root.Keep(func(key string) bool { return !strings.HasPrefix(key, "x-") })
	}
	if !p.report.Mapping(root, "a suite", suiteKeys...) {
		return nil, p.problems.Err()
	}
	if version := root.Get("version"); version != nil && version.Text != "1" {
		p.report(version.Position, "this tooltrial reads suites of version 1, not %s", version)
	}
	base := filepath.Base(p.file)
	p.root = root
	name := cmp.Or(p.report.Text(root.Get("name"), "name"), strings.TrimSuffix(base, filepath.Ext(base)))
	p.suite = &Suite{File: p.file, Name: name}
	p.readToday(root.Get("today"))
	// This comes first, as a spreadsheet's cases would look for its file beside the spreadsheet.
	p.suite.System = p.readSystem(root.Get("system"))
	if p.App {
		p.toolbox = p.programsTools()
	} else {
		p.toolbox = p.readSuiteTools(root.Get("tools"))
	}
	p.suite.Tools = p.toolbox.list
	if wanted := p.report.Bool(root.Get(tool.InstructionsKey), tool.InstructionsKey); wanted != nil {
		p.suite.uninstructed = !*wanted
	}
	p.suite.System = p.suite.instructed(p.suite.System, p.suite.Tools)
	p.readDistractors(root.Get("distractors"))
	if p.SkipCases {
		return p.suite, p.problems.Err()
	}
	for _, name := range document.OneOrMany(root.Get("side_effects")) {
		if t := p.lookUp(p.toolbox, p.report.Text(name, "a name under side_effects"), name.Position); t != nil {
			p.suite.SideEffects = append(p.suite.SideEffects, t.Name)
		}
	}
	p.readCases(root.Get("cases"))
	p.reportDoubtful(root.Get("own_tools"))
	p.warnOfUnserved()
	p.readAccepted(root.Get("accept"))
	if len(p.suite.Cases) == 0 && len(*p.problems) == 0 {
		p.report(root.Position, "the suite has no cases")
	}
	p.readRetrieve(root.First("retrieve"))
	p.readFloors(root.Get("require"), "")
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return p.suite, nil
}

func (p *parser) readCases(cases *jsonx.Value) {
	for _, item := range document.OneOrMany(cases) {
		if !item.Is(jsonx.String) {
			p.readCase(item)
			continue
		}
		sheet := *p
		sheet.file = p.resolve(item.Text)
		sheet.report = p.problems.In(sheet.file)
		p.problems.Include(sheet.readSheet(), p.file, item.Position)
	}
}

// locate makes a path in the suite relative to the suite's file.
func (p *parser) locate(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.file), path)
}

// resolve locates a path, and notes it as an input.
func (p *parser) resolve(path string) string {
	path = p.locate(path)
	if !slices.Contains(p.suite.files, path) {
		p.suite.files = append(p.suite.files, path)
	}
	return path
}

func parseLeaderboard(file string, text []byte) (*Suite, error) {
	p := newParser(file, &Options{SkipToolChecks: true})
	name, entries, answers := bfcl.Convert(file, text, p.problems)
	p.root = jsonx.NewObject()
	p.suite = &Suite{Name: name, File: file, files: answers}
	p.toolbox = &toolbox{}
	p.readDistractors(nil)
	for _, entry := range entries {
		c := p.readCase(entry.Case)
		c.Leaderboard = entry.Original
		// The leaderboard's options may break its own schemas, so they are not held to them.
		c.Steps[0].Expect = nil
		c.Steps[0].AnyCall = entry.AnyCall
		if !entry.AnyCall {
			c.Steps[0].Expect = [][]Expected{p.readCalls(entry.Expect, &toolbox{incomplete: true})}
		}
	}
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return p.suite, nil
}
