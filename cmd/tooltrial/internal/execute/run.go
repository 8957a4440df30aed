package execute

import (
	"context"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports"
)

// Run is a run or a sweep as the command line gives it.
type Run struct {
	Inputs
	Reporting
	Models     settings.Flags
	Retrievers settings.RetrievalFlags
	// Trials holds the options that need no parsing. The others are made from the fields here.
	Trials   harness.Options
	Counts   []string
	Variants []string
	Retrieve []string
	Shard    string
	// Against names the commit that is the gate's base side, or is empty.
	Against string
	Out     string
	DryRun  bool
	// Command is for the run file's header, and Line is the whole command, to resume with.
	Command []string
	Line    string
}

// Do runs the trials and reports on them.
func (r *Run) Do(ctx context.Context, console Console) error {
	// The lock comes first, as checking an output makes and removes it.
	unlock, err := output.Claim(r.Out, r.Trials.BatchOut)
	if err != nil {
		return err
	}
	defer unlock()
	plan, err := r.plan(ctx, console)
	if err != nil {
		return err
	}
	defer plan.Close()
	plan.Header.Command = r.Command
	if err := r.prepareGates(console, plan); err != nil {
		return err
	}
	if r.DryRun {
		return r.forecast(ctx, console, plan)
	}
	return r.run(ctx, console, plan)
}

func (r *Run) prunes() bool { return r.Trials.Prune || r.Trials.PruneAll }

func (r *Run) forecast(ctx context.Context, console Console, plan *harness.Plan) error {
	forecasts, err := plan.Forecast()
	if err != nil {
		return err
	}
	if r.prunes() {
		count, err := plan.Prunable(ctx)
		if err != nil {
			return err
		}
		console.Say("would prune %s from the recording", phrase.Count(count, "exchange"))
	}
	if r.Against != "" && plan.Header.Planned == 0 {
		console.Say("No request differs from %s, so nothing would be asked.", r.Against)
	} else if plan.Header.Auto != nil {
		console.Say("This is the first round. Later ones may ask more, as far as --max-calls and --max-cost allow.")
	}
	format, _ := reports.ParseFormat(r.Format)
	return reports.WriteForecast(console.Out, forecasts, format)
}

func (r *Run) use() settings.Use {
	switch t := &r.Trials; {
	case len(t.Replay) > 0 || len(t.Answers) > 0:
		return settings.Stored
	case r.DryRun || t.BatchOut != "" || len(t.BatchIn) > 0:
		return settings.Planning
	}
	return settings.Asking
}

func (r *Run) plan(ctx context.Context, console Console) (*harness.Plan, error) {
	t := &r.Trials
	counts, countsErr := parseCounts(r.Counts)
	shard, shardErr := parseShard(r.Shard)
	variantFiles, variantsErr := readVariants(r.Variants, r.Retrieve, t)
	reportingErr := r.prepare()
	all, suiteFiles, suitesErr := r.Load(ctx, console)
	if suitesErr != nil {
		suitesErr = errors.Join(suitesErr, r.explainMisfits(ctx))
	}
	if err := errors.Join(countsErr, shardErr, variantsErr, reportingErr, suitesErr, r.checkServed(all)); err != nil {
		return nil, err
	}
	t.Counts = counts
	t.Shard = shard
	found, unreachable := settings.Resolve(r.Models, r.use())
	err := unreachable
	if err != nil && r.Against != "" {
		// A change that alters no request needs no key, which a pull request from a fork does not get.
		found, err = settings.Resolve(r.Models, settings.Planning)
	}
	if err != nil {
		return nil, err
	}
	t.Models = found.Models
	searches, err := settings.ResolveRetrieval(r.Retrievers, r.Models, r.use(), retrieverNames(all, t.Designs))
	if err != nil {
		return nil, err
	}
	useRetrievers(searches, t)
	t.Gated = r.gated()
	r.followBaseline()
	r.prepareRounds()
	plan, err := harness.NewPlan(t, all...)
	if err != nil {
		return nil, err
	}
	if unreachable != nil && plan.Header.Planned > 0 {
		return nil, errors.Join(unreachable, plan.Close())
	}
	inputs := slices.Concat(suiteFiles, variantFiles, found.Files, r.BaselineFiles, t.Replay, t.Answers, t.BatchIn)
	if err := output.Guard(slices.Concat([]string{t.Record, r.Out, t.BatchOut}, r.Files), inputs); err != nil {
		return nil, errors.Join(err, plan.Close())
	}
	if err := checkOut(r.Out, plan.Header); err != nil {
		return nil, errors.Join(err, plan.Close())
	}
	if len(t.Replay) > 0 {
		console.Say("replaying %s, with no address and no key", phrase.Some(t.Replay, 3))
	}
	for _, notice := range slices.Concat(found.Notices, searches.Notices) {
		console.Say("%s", notice)
	}
	for _, warning := range plan.Header.Warnings {
		console.Say("warning: %s", warning)
	}
	return plan, nil
}

func (r *Run) run(ctx context.Context, console Console, plan *harness.Plan) error {
	defer r.spareProcessors()()
	var results reports.Results
	progress := console.progress(plan.Header)
	out := openOut(r.Out)
	ended := false
	outcome, err := plan.Run(ctx, func(line runfile.Line) error {
		gathered := results.Add(line)
		if end, isEnd := line.(*runfile.End); isEnd {
			ended = true
			r.sayStored(console, end)
			line = r.withBaselineOutcome(end, &results)
		}
		return errors.Join(gathered, progress(line), out.add(line))
	})
	var closing error
	r.Out, closing = out.close(console)
	err = errors.Join(err, closing)
	if !ended {
		return err
	}
	if outcome.PruningPutOff {
		console.Say("pruned 0 exchanges from the recording, as not every trial got its answer")
	} else if r.prunes() {
		console.Say("pruned %s from the recording", phrase.Count(outcome.Pruned, "exchange"))
	}
	if err == nil && len(outcome.Batches) > 0 {
		sayBatches(console.Out, outcome.Batches)
		if r.hasGate(plan.Header) {
			return Incomplete
		}
		return nil
	}
	return r.conclude(console, &results, err)
}

// spareProcessors runs on one processor while only servers are asked. That is still thousands of
// trials a second, and waking other processors for each reply took an eighth of the CPU.
func (r *Run) spareProcessors() (restore func()) {
	inProcess := func(m harness.Model) bool { return m.BaseURL == "" }
	if r.use() != settings.Asking || slices.ContainsFunc(r.Trials.Models, inProcess) {
		return func() {}
	}
	before := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(before) }
}

func sayBatches(w io.Writer, batches map[string]int) {
	out := Console{Err: w}
	for _, path := range slices.Sorted(maps.Keys(batches)) {
		out.Say("wrote %s to %s", phrase.Count(batches[path], "request"), path)
	}
	out.Say("Nothing is judged yet. " +
		"Submit the batch, then run this again with --batch-in and its output, and --record.")
}

func (r *Run) sayHowToResume(console Console) {
	switch {
	case r.use() == settings.Stored:
	case r.Trials.Record != "":
		console.Say("The answers so far are in %s. To resume:\n  %s", r.Trials.Record, r.Line)
	default:
		console.Say("No answers were kept to resume from. "+
			"This command keeps them, and resumes when it is run again:\n  %s --record answers.jsonl", r.Line)
	}
}

func (r *Run) sayStored(console Console, end *runfile.End) {
	if r.Trials.Record != "" && end.StoredAnswers > 0 {
		answers := phrase.Count(end.Answers, "answer")
		console.Say("%d of %s came from %s, and not from the model", end.StoredAnswers, answers, r.Trials.Record)
	}
	if rounds := end.Rounds; r.Trials.Record != "" && rounds != nil && rounds.BaseStored > 0 {
		answers := phrase.Count(rounds.BaseAnswers, "answer")
		console.Say("%d of the base side's %s came from %s", rounds.BaseStored, answers, r.Trials.Record)
	}
}
