package execute

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/audit"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/reports"
)

// How an audit shares out its requests. A case takes up to two to draft and three to ask.
const (
	casesPerTool, fewestCases, callsPerCase = 3, 12, 7
	explainedCases, trialsPerExplanation    = 3, 40
	// A sweep compares the whole list with fewTools. A short list is compared with itself among crowdedTools.
	fewTools, crowdedTools = 5, 40
)

// inputError is a stop that asking again would not mend.
type inputError struct{ error }

// connect finds the model, and says what may be spent on it.
func (a *auditing) connect() error {
	a.w.App = nil
	if err := a.sources.Connect(a.w, a.say); err != nil || a.w.Replays() {
		return err
	}
	const besidesTools, answer = 200, 100
	most := runfile.Usage{Prompt: a.w.MaxCalls * (a.Tokens + besidesTools), Completion: a.w.MaxCalls * answer}
	budget := fmt.Sprintf("%s (--max-calls), of roughly %s in all",
		phrase.Count(a.w.MaxCalls, "request"), phrase.Count(most.Prompt+most.Completion, "token"))
	if prices := a.w.Models[0].Prices; prices != nil {
		budget += fmt.Sprintf(", at a cost of about %.2f", prices.Cost(most))
	}
	a.say("This audit asks %s at most %s. Answers in %s are not asked for again.", a.w.Models[0].Name, budget,
		a.w.Record)
	return a.w.Check()
}

// measure keeps what each stage has found, whatever stops a later one.
func (a *auditing) measure(ctx context.Context) {
	stages := []struct {
		name string
		do   func(context.Context) error
	}{
		{"drafting cases", a.draft}, {"running the cases", a.run},
		{"trying another number of tools", a.sweep}, {"tracing the worst failures", a.explain},
	}
	for i, stage := range stages {
		a.say("[%d/%d] %s", i+1, len(stages), stage.name)
		if err := stage.do(ctx); err != nil {
			a.Incomplete = fmt.Sprintf("while %s: %v.", stage.name, err)
			_, a.BadInput = errors.AsType[inputError](err)
			if !a.w.Replays() && !a.BadInput {
				a.Incomplete += " Run the same command again to go on from there."
			}
			break
		}
	}
	a.addFailures()
	if a.w.Record != "" {
		a.Files = append(a.Files, a.w.Record)
		a.say("made %s", phrase.Count(a.w.Pace().Calls(), "request"))
	}
}

// addFailures makes findings of the trials that have not been counted yet.
func (a *auditing) addFailures() {
	if a.seen != nil {
		a.AddRun(a.seen, a.tools)
	}
	a.seen = nil
}

func (a *auditing) draft(ctx context.Context) error {
	if !a.mayWriteSuite() {
		a.say("keeping the cases in %s", a.path(auditSuite))
		return nil
	}
	suite := a.starter()
	if _, _, err := suite.Text(starter.Content{}); err != nil {
		return inputError{err}
	}
	var spec runfile.Spec
	if !a.w.Replays() {
		spec.Drafts = max(min(casesPerTool*len(a.tools), a.w.MaxCalls/callsPerCase), fewestCases)
	}
	x, err := runs.NewExperiment(ctx, a.w, "audit", plan.Settings{Spec: spec})
	if err != nil {
		return err
	}
	job := suite.Job(x.Spec.Drafts)
	job.Quick = true
	job.Say = a.say
	var drafts *drafting.Result
	if err := x.Run(ctx, func() { drafts = job.Run(x.Experiment) }); err != nil {
		return err
	}
	summary := &drafts.Summary
	content := starter.Content{Drafts: drafts, Writer: x.Writer.Name}
	if err := a.writeSuite(content, !summary.Incomplete()); err != nil {
		return err
	}
	if summary.Stopped == nil && summary.Incomplete() {
		return errors.New(summary.Failures[0])
	}
	return summary.Stopped
}

// loadSuite has the cases asked as the sources say: through the program or the clients, if there are any.
func (a *auditing) loadSuite(ctx context.Context) error {
	s := a.sources
	s.Suites = []string{a.path(auditSuite)}
	a.w.App = a.clients
	if s.AppCommand != "" {
		a.w.Served = nil
		if err := s.loadApp(ctx, a.w); err != nil {
			return err
		}
	}
	if err := s.readSuites(a.w, a.say); err != nil {
		return err
	}
	return s.Connect(a.w, func(string, ...any) {}) // the model has been named already
}

// ask runs the suite, and returns its lines too. They may come with an error.
func (a *auditing) ask(ctx context.Context, r Run) (*audit.Run, *reports.Report, error) {
	lines := new(audit.Run)
	r.Watch = func(header *runfile.Header) runfile.Sink {
		progress := a.Watch(header)
		return func(line runfile.Line) error { return errors.Join(lines.Add(line), progress(line)) }
	}
	ran, err := r.Do(ctx, a.w, func(string, ...any) {})
	if ran == nil {
		return nil, nil, err
	}
	err = errors.Join(err, ran.Trouble)
	failed := slices.IndexFunc(lines.Trials, func(t *runfile.Trial) bool { return t.Error != nil })
	if err == nil && failed >= 0 && ran.Report.Verdict.Status == reports.Incomplete {
		err = fmt.Errorf("%s got no answer: %s", lines.Trials[failed].Case, lines.Trials[failed].Error.Message)
	}
	return lines, ran.Report, err
}

func (a *auditing) run(ctx context.Context) error {
	if err := a.loadSuite(ctx); err != nil {
		return inputError{fmt.Errorf("%w\nEdit the suite, or delete it to get new cases", err)}
	}
	last := new(audit.Run)
	_ = runfile.Read(a.path(auditRun), last.Add) // a first audit has none
	r := Run{Out: a.path(auditRun), Reporting: Reporting{Files: []string{a.path(auditTrials)}}}
	r.Spec = runfile.Spec{Repeat: 1, Seed: 1, SeedGiven: true}
	lines, _, err := a.ask(ctx, r)
	if lines == nil {
		return err
	}
	a.Files = append(a.Files, r.Out, a.path(auditTrials))
	a.seen = lines
	a.noteCases(lines.Cases)
	if a.Score = audit.ScoreOf(lines); a.Score == nil {
		return err
	}
	if last.Header != nil && last.Header.Fingerprint != lines.Header.Fingerprint && audit.Comparable(last, lines) {
		a.Before = audit.ScoreOf(last)
	}
	model := a.ModelWords
	if !slices.Contains(model, "--model") {
		model = append(model, "--model", lines.Header.Models[0].Name)
	}
	a.Gate = shellquote.Join(slices.Concat([]string{"tooltrial", "run", a.path(auditSuite)}, a.SourceWords, model,
		[]string{"--record", a.path(auditAnswers), "--baseline", a.path(auditBaseline), "--repeat", "auto"})...)
	return errors.Join(err, a.keepBaseline(lines))
}

// keepBaseline makes the run the gate's baseline, unless that would hide a loss from the gate.
func (a *auditing) keepBaseline(run *audit.Run) error {
	path := a.path(auditBaseline)
	baseline := new(audit.Run)
	if err := runfile.Read(path, baseline.Add); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if lost := audit.Lost(baseline, run); len(lost) > 0 {
		a.Note("%s passed in the gate's baseline, and failed now (%s). So %s is kept as it was; "+
			"delete it to accept that.", phrase.Count(len(lost), "case"), phrase.Some(lost, 3), path)
		return nil
	}
	text, err := os.ReadFile(a.path(auditRun))
	if err != nil {
		return err
	}
	a.Files = append(a.Files, path)
	return output.WriteBytes(path, text)
}

func (a *auditing) noteCases(cases []*runfile.Case) {
	count := func(tag string) (n int) {
		for _, c := range cases {
			if slices.Contains(c.Tags, tag) {
				n++
			}
		}
		return n
	}
	var parts []string
	if n := count(drafting.ModelWritten); n > 0 {
		parts = append(parts, fmt.Sprintf("%s that nobody has read", phrase.Count(n, "drafted case")))
	}
	if n := count(runfile.PlaceholderTag); n > 0 {
		parts = append(parts, fmt.Sprintf("%s, whose prompts only repeat a description",
			phrase.Count(n, "placeholder")))
	}
	if len(parts) > 0 {
		a.Note("The suite has %s. Put your users' words there.", strings.Join(parts, ", and "))
	}
}

func (a *auditing) sweep(ctx context.Context) error {
	counts := []int{fewTools, plan.All}
	if len(a.tools) < 2*fewTools {
		counts = []int{plan.All, crowdedTools}
	}
	r := Run{}
	r.Spec = runfile.Spec{Sweep: true, Counts: counts, Draw: runfile.SharedDraw, Repeat: 1, Seed: 1, SeedGiven: true}
	lines, report, err := a.ask(ctx, r)
	if err == nil {
		a.seen.Trials = append(a.seen.Trials, lines.Trials...) // another order of tools shows other mix-ups
		a.AddSweep(report)
	}
	return err
}

func (a *auditing) explain(ctx context.Context) error {
	a.addFailures()
	worst := a.Worst(explainedCases)
	if len(worst) == 0 {
		return nil
	}
	if a.clients != nil && len(a.clients.Clients) > 1 {
		a.Note("No failure was traced to its cause, as that takes one --client.")
		return nil
	}
	explain := Explain{runfile.Spec{Cases: worst, Budget: trialsPerExplanation}}
	found, err := explain.Do(ctx, a.w, a.say)
	if found == nil {
		return err
	}
	a.AddExplanations(found, a.tools)
	for _, e := range found.Cases {
		if e.Outcome == diagnose.Unfinished && !e.OverBudget {
			return errors.New(e.Reason)
		}
	}
	return err
}
