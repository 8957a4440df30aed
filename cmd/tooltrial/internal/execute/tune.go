package execute

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/reports"
)

// Tune finds and tests better definitions.
type Tune struct {
	Experiment
	Writer, Out string
	Rounds      int
	Rename      bool
}

// renaming is the word by which a recording notes --rename.
const renaming = "rename"

func (t *Tune) beside(suffix string) string {
	return strings.TrimSuffix(t.Out, filepath.Ext(t.Out)) + suffix
}

func (t *Tune) diffFile() string { return t.beside(".diff") }

func (t *Tune) designFile() string { return t.beside(".design.json") }

// These match the starts of the files as tune writes them.
var (
	toolsStart  = regexp.MustCompile(`^\[\s*\{\s*("type":\s*"function",\s*)?"name":`)
	designStart = regexp.MustCompile(`^\{\s*"description":\s*"` + regexp.QuoteMeta(tune.Signature))
)

// checkOutputs refuses to replace anything but what an earlier tuning wrote.
func (t *Tune) checkOutputs() error {
	const lost = "%s is not %s, and would be lost; choose another --out"
	start, exists := output.Older(t.Out)
	if exists && !toolsStart.MatchString(start) && !designStart.MatchString(start) {
		return fmt.Errorf(lost, t.Out, "a variant as tune writes it")
	}
	if start, exists := output.Older(t.diffFile()); exists && !strings.HasPrefix(start, "--- base") {
		return fmt.Errorf(lost, t.diffFile(), "a diff that tune wrote")
	}
	if start, exists := output.Older(t.designFile()); exists && !designStart.MatchString(start) {
		return fmt.Errorf(lost, t.designFile(), "a design that tune wrote")
	}
	return nil
}

// Do searches, judges, and writes the variant, its design and its diff.
func (t *Tune) Do(ctx context.Context, console Console) error {
	t.command = "tune" + method
	if t.Rename {
		t.command += " " + renaming
	}
	t.formerRepeat = tune.FormerRepeat
	outputs := []string{t.Out, t.diffFile(), t.designFile()}
	unlock, err := output.Claim(outputs...)
	if err != nil {
		return err
	}
	defer unlock()
	experiment, err := t.prepare(ctx, console, t.Writer, outputs...)
	if err != nil {
		return err
	}
	if err := t.checkOutputs(); err != nil {
		return err
	}
	tuning, err := t.split(console, experiment)
	if err != nil {
		return err
	}
	if t.DryRun {
		return t.forecast(console, tuning)
	}
	if err := experiment.Start(ctx); err != nil {
		return err
	}
	tuned, cause := tuning.Run()
	closing := experiment.Close()
	if cause != nil {
		return stopped(console, errors.Join(cause, closing, t.print(console, tuned)))
	}
	if closing != nil {
		return stopped(console, closing)
	}
	return t.conclude(console, tuned)
}

func (t *Tune) split(console Console, experiment *rounds.Experiment) (*tune.Tuning, error) {
	jobs := experiment.Jobs
	if slices.ContainsFunc(jobs, func(job plan.Job) bool { return job.Suite != jobs[0].Suite }) {
		return nil, errors.New("tune takes one suite at a time")
	}
	rename := t.Rename || slices.Contains(experiment.Method, renaming)
	return tune.Split(experiment, tune.Options{Rounds: t.Rounds, Rename: rename, Say: console.Say})
}

func (t *Tune) forecast(console Console, tuning *tune.Tuning) error {
	search, heldOut, writer := tuning.Most()
	var most runfile.Forecast
	forecast(&most, search, tuning.Search)
	forecast(&most, heldOut, tuning.HeldOut)
	console.Say("This is the most that it can ask, besides up to %d requests to the writer. "+
		"It stops as soon as it can decide, which mostly takes a fraction of this.", writer)
	return reports.WriteForecast(console.Out, []runfile.Forecast{most}, reports.Format(t.Format))
}

func (t *Tune) conclude(console Console, tuned *tune.Tuned) error {
	for _, warning := range tuned.Warnings {
		console.Say("warning: %s", warning)
	}
	if err := errors.Join(t.write(console, tuned), t.print(console, tuned)); err != nil {
		return err
	}
	if tuned.Verdict == tune.NotBetter {
		return GateFailed
	}
	return nil
}

func (t *Tune) write(console Console, tuned *tune.Tuned) error {
	if len(tuned.Rewritten) == 0 {
		if _, exists := output.Older(t.Out); exists {
			console.Say("%s was not replaced, as nothing was rewritten: it still holds the earlier variant", t.Out)
		}
		return nil
	}
	err := errors.Join(
		output.WriteBytes(t.Out, tuned.Variant()),
		output.WriteBytes(t.designFile(), tuned.Design()),
		output.WriteBytes(t.diffFile(), []byte(tuned.Diff())),
	)
	if err != nil {
		return err
	}
	flag := shellquote.Join("--variant", "tuned="+t.Out)
	console.Say("wrote %s, %s and %s; to try it: %s", t.Out, t.designFile(), t.diffFile(), flag)
	if tuned.Renamed != nil {
		console.Say("%s holds the design too, since a list of tools cannot rename. "+
			"Your application must follow the new names.", t.Out)
	}
	return nil
}
