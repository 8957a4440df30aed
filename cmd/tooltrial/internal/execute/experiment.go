package execute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/reports"
)

// Experiment is what explain and tune have in common.
type Experiment struct {
	Inputs
	Models settings.Flags
	Trials harness.Options
	Counts []string
	Format string
	DryRun bool

	// command names the experiment in a recording. repeat is its default.
	command string
	repeat  int
}

// resolveModels fills in the options' models, says how each is reached, and returns the files that say so.
func resolveModels(console Console, flags settings.Flags, use settings.Use, into *harness.Options) ([]string, error) {
	found, err := settings.Resolve(flags, use)
	if err != nil {
		return nil, err
	}
	for _, notice := range found.Notices {
		console.Say("%s", notice)
	}
	into.Models = found.Models
	return found.Files, nil
}

// stopped reports what ended an experiment that had begun.
func stopped(console Console, err error) error {
	if err == nil {
		return nil
	}
	console.Say("tooltrial: %v", err)
	return Incomplete
}

// prepare plans the experiment, at the largest count. writer may be empty.
func (e *Experiment) prepare(
	ctx context.Context, console Console, writer string, outputs ...string,
) (*rounds.Experiment, error) {
	t := &e.Trials
	counts, err := parseCounts(e.Counts)
	if e.Format != "text" && e.Format != "json" {
		err = fmt.Errorf("--format takes text or json here, not %q", e.Format)
	} else if len(e.Models.Names) > 1 {
		err = errors.New("give one --model here")
	}
	if err != nil {
		return nil, err
	}
	all, files, err := e.Load(ctx, console)
	if err != nil {
		return nil, err
	}
	settingFiles, err := e.resolve(console, writer)
	if err != nil {
		return nil, err
	}
	if len(counts) > 0 {
		t.Counts = []int{slices.Max(counts)}
	}
	planned, err := harness.NewExperiment(e.command, e.repeat, t, all...)
	if err != nil {
		return nil, err
	}
	return planned, output.Guard(append(outputs, t.Record), slices.Concat(files, settingFiles, t.Replay))
}

func (e *Experiment) resolve(console Console, writer string) ([]string, error) {
	use := settings.Asking
	if len(e.Trials.Replay) > 0 {
		use = settings.Stored
	} else if e.DryRun {
		use = settings.Planning
	}
	files, err := resolveModels(console, e.Models, use, &e.Trials)
	subject := e.Trials.Models
	if err != nil || writer == "" || len(subject) == 0 || writer == subject[0].Name {
		return files, err
	}
	// Streaming and parameters are part of what is under test, and not meant for the writer.
	flags := settings.Flags{
		Names:   []string{writer},
		BaseURL: e.Models.BaseURL,
		API:     e.Models.API,
		Config:  e.Models.Config,
	}
	_, err = resolveModels(console, flags, use, &e.Trials)
	e.Trials.Models = append(subject, e.Trials.Models...)
	return files, err
}

// forecast adds to f what asking each job so many times would use.
func forecast(f *runfile.Forecast, times int, jobs []plan.Job) {
	var estimator conversation.Estimator
	for _, job := range jobs {
		f.Model = job.Model.Name
		f.Variant = runfile.BaseVariant
		f.Trials += times
		f.ToolCount = max(f.ToolCount, len(job.Offer.Tools()))
		once := estimator.Usage(job)
		usage := runfile.Usage{Prompt: times * once.Prompt, Completion: times * once.Completion}
		f.Add(times*len(job.Steps), usage, job.Model.Prices)
	}
}

func (e *Experiment) print(console Console, result interface{ Write(io.Writer) error }) error {
	if e.Format == "json" {
		return jsonx.Print(console.Out, result)
	}
	return result.Write(console.Out)
}

// Explain finds the tools that make cases fail.
type Explain struct {
	Experiment
	// Budget is the most trials for one case.
	Budget int
}

// Do runs the experiments and prints what they show.
func (e *Explain) Do(ctx context.Context, console Console) error {
	e.command = "explain"
	e.repeat = 1
	experiment, err := e.prepare(ctx, console, "")
	if err != nil {
		return err
	}
	if e.DryRun {
		var most runfile.Forecast
		forecast(&most, e.Budget, experiment.Jobs)
		console.Say("This is the most that it can ask, by --budget. A case that passes takes 5 trials, and one with a clear culprit about 50.")
		return reports.WriteForecast(console.Out, []runfile.Forecast{most}, reports.Format(e.Format))
	}
	if err := experiment.Start(ctx); err != nil {
		return err
	}
	found := diagnose.Explain(experiment, e.Budget)
	if err := errors.Join(experiment.Close(), e.print(console, found)); err != nil {
		return err
	}
	if slices.ContainsFunc(found.Cases, func(c *diagnose.Explanation) bool { return c.Outcome == diagnose.Unfinished }) {
		return Incomplete
	}
	return nil
}

// Tune finds and tests better descriptions.
type Tune struct {
	Experiment
	Writer, Out string
	Rounds      int
}

func (t *Tune) diffFile() string { return strings.TrimSuffix(t.Out, filepath.Ext(t.Out)) + ".diff" }

// variantFile matches the start of a variant as tune writes it.
var variantFile = regexp.MustCompile(`^\[\s*\{\s*("type":\s*"function",\s*)?"name":`)

// checkOutputs refuses to replace anything but an earlier variant and its diff.
func (t *Tune) checkOutputs() error {
	if start, exists := output.Older(t.Out); exists && !variantFile.MatchString(start) {
		return fmt.Errorf("%s is not a variant as tune writes it, and would be lost; choose another --out", t.Out)
	}
	if start, exists := output.Older(t.diffFile()); exists && !strings.HasPrefix(start, "--- base") {
		return fmt.Errorf("%s is not a diff that tune wrote, and would be lost; choose another --out", t.diffFile())
	}
	return nil
}

// Do searches, judges, and writes the variant and its diff.
func (t *Tune) Do(ctx context.Context, console Console) error {
	t.command = "tune"
	t.repeat = diagnose.DefaultRepeat
	unlock, err := output.Claim(t.Out, t.diffFile())
	if err != nil {
		return err
	}
	defer unlock()
	experiment, err := t.prepare(ctx, console, t.Writer, t.Out, t.diffFile())
	if err != nil {
		return err
	}
	if err := t.checkOutputs(); err != nil {
		return err
	}
	jobs := experiment.Jobs
	if slices.ContainsFunc(jobs, func(job plan.Job) bool { return job.Suite != jobs[0].Suite }) {
		return errors.New("tune takes one suite at a time")
	}
	tuning, err := diagnose.Split(jobs, experiment.Seed, t.Rounds)
	if err != nil {
		return err
	}
	if t.DryRun {
		var most runfile.Forecast
		forecast(&most, 1+t.Rounds, tuning.Search)
		forecast(&most, 2, tuning.HeldOut)
		console.Say("This is the most that it can ask, besides up to %d requests to the writer.", t.Rounds*diagnose.RewritesPerRound)
		return reports.WriteForecast(console.Out, []runfile.Forecast{most}, reports.Format(t.Format))
	}
	if err := experiment.Start(ctx); err != nil {
		return err
	}
	tuned, err := tuning.Run(experiment, console.Say)
	if err := errors.Join(err, experiment.Close()); err != nil {
		return stopped(console, err)
	}
	return t.conclude(console, tuned)
}

func (t *Tune) conclude(console Console, tuned *diagnose.Tuned) (err error) {
	if len(tuned.Rewritten) > 0 {
		err = errors.Join(output.WriteBytes(t.Out, tuned.Variant()), output.WriteBytes(t.diffFile(), []byte(tuned.Diff())))
		if err == nil {
			console.Say("wrote %s and %s; to try it: %s", t.Out, t.diffFile(), shellquote.Join("--variant", "tuned="+t.Out))
		}
	} else if _, exists := output.Older(t.Out); exists {
		console.Say("%s was not replaced, as nothing was rewritten: it still holds the earlier variant", t.Out)
	}
	err = errors.Join(err, t.print(console, tuned))
	if err == nil && tuned.Verdict == diagnose.NotBetter {
		return GateFailed
	}
	return err
}
