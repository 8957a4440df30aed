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
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/reports"
)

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
		console.Say("This is the most that it can ask, besides up to %d requests to the writer.",
			t.Rounds*diagnose.RewritesPerRound)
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
		err = errors.Join(
			output.WriteBytes(t.Out, tuned.Variant()),
			output.WriteBytes(t.diffFile(), []byte(tuned.Diff())),
		)
		if err == nil {
			flag := shellquote.Join("--variant", "tuned="+t.Out)
			console.Say("wrote %s and %s; to try it: %s", t.Out, t.diffFile(), flag)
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
