package execute

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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

// tuneFiles names where a tuning's files go.
type tuneFiles struct{ variant, design, diff string }

// filesAt returns the names at --out, or the further ones that are numbered from 2.
func (t *Tune) filesAt(number int) tuneFiles {
	extension := filepath.Ext(t.Out)
	stem := strings.TrimSuffix(t.Out, extension)
	if number > 1 {
		stem += "-" + strconv.Itoa(number)
	}
	return tuneFiles{variant: stem + extension, design: stem + ".design.json", diff: stem + ".diff"}
}

// canTake reports whether writing there loses nothing but a rejected rewrite.
func (f tuneFiles) canTake(texts tune.Files) bool {
	var older tune.Files
	for path, text := range map[string]*string{f.variant: &older.Variant, f.design: &older.Design,
		f.diff: &older.Diff} {
		if _, exists := output.Older(path); !exists {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return false
		}
		*text = string(content)
	}
	return older == tune.Files{} || older == texts || older.Replaceable()
}

// These match the starts of the files as tune writes them.
var (
	toolsStart  = regexp.MustCompile(`^\[\s*\{\s*("type":\s*"function",\s*)?"name":`)
	designStart = regexp.MustCompile(`^\{\s*"description":\s*"` + regexp.QuoteMeta(tune.Signature))
)

// check refuses names that hold anything but what an earlier tuning wrote.
func (f tuneFiles) check() error {
	const lost = "%s is not %s, and would be lost; choose another --out"
	start, exists := output.Older(f.variant)
	if exists && !toolsStart.MatchString(start) && !designStart.MatchString(start) {
		return fmt.Errorf(lost, f.variant, "a variant as tune writes it")
	}
	if start, exists := output.Older(f.diff); exists && !strings.HasPrefix(start, "--- base") {
		return fmt.Errorf(lost, f.diff, "a diff that tune wrote")
	}
	if start, exists := output.Older(f.design); exists && !designStart.MatchString(start) {
		return fmt.Errorf(lost, f.design, "a design that tune wrote")
	}
	return nil
}

// Do searches, judges, and writes the variant, its design and its diff.
func (t *Tune) Do(ctx context.Context, console Console) error {
	t.command = "tune"
	if t.Rename {
		t.command += " " + renaming
	}
	files := t.filesAt(1)
	outputs := []string{files.variant, files.diff, files.design}
	unlock, err := output.Claim(outputs...)
	if err != nil {
		return err
	}
	defer unlock()
	experiment, err := t.prepare(ctx, console, t.Writer, outputs...)
	if err != nil {
		return err
	}
	if err := files.check(); err != nil {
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
	texts := tuned.Files()
	files := t.filesAt(1)
	for number := 2; !files.canTake(texts); number++ {
		files = t.filesAt(number)
	}
	if files.variant != t.Out {
		console.Say("%s stays as it is: it holds an accepted rewrite, or may have been edited", t.Out)
	}
	err := errors.Join(
		output.WriteBytes(files.variant, []byte(texts.Variant)),
		output.WriteBytes(files.design, []byte(texts.Design)),
		output.WriteBytes(files.diff, []byte(texts.Diff)),
	)
	if err != nil {
		return err
	}
	tuned.Out = files.variant
	flag := shellquote.Join("--variant", "tuned="+files.variant)
	console.Say("wrote %s, %s and %s; to try it: %s", files.variant, files.design, files.diff, flag)
	if tuned.Renamed != nil {
		console.Say("%s holds the design too, since a list of tools cannot rename. "+
			"Your application must follow the new names.", files.variant)
	}
	return nil
}
