package execute

import (
	"cmp"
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
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Tune finds and tests better definitions.
type Tune struct {
	runfile.Spec
	// Out names the variant's file. The design and the diff go beside it.
	Out string
}

// tuneFiles names where a tuning's files go.
type tuneFiles struct{ variant, design, diff string }

// filesAt returns the names at --out, or the further ones that are numbered from 2.
func (t Tune) filesAt(number int) tuneFiles {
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

func (f tuneFiles) paths() []string { return []string{f.variant, f.diff, f.design} }

func (t Tune) plan(ctx context.Context, w *workspace.Workspace, say Say) (*runs.Experiment, *tune.Tuning, error) {
	files := t.filesAt(1)
	x, err := planExperiment(ctx, w, say, "tune", t.Spec, files.paths()...)
	if err := cmp.Or(err, files.check()); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(x.Jobs, func(job plan.Job) bool { return job.Suite != x.Jobs[0].Suite }) {
		return nil, nil, errors.New("tune takes one suite at a time")
	}
	options := tune.Options{Rounds: cmp.Or(x.Spec.Rounds, tune.DefaultRounds), Rename: x.Spec.Rename, Say: say}
	tuning, err := tune.Split(x.Experiment, options)
	return x, tuning, err
}

// Forecast returns the most that Do can ask.
func (t Tune) Forecast(ctx context.Context, w *workspace.Workspace, say Say) ([]runfile.Forecast, error) {
	_, tuning, err := t.plan(ctx, w, say)
	if err != nil {
		return nil, err
	}
	search, heldOut, writer := tuning.Most()
	var most runfile.Forecast
	addForecast(&most, search, tuning.Search)
	addForecast(&most, heldOut, tuning.HeldOut)
	say("This is the most that it can ask, besides up to %d requests to the writer. "+
		"It stops as soon as it can decide, which mostly takes a fraction of this.", writer)
	return []runfile.Forecast{most}, nil
}

// Do searches, judges, and writes the variant, its design and its diff. The result may come with an error.
func (t Tune) Do(ctx context.Context, w *workspace.Workspace, say Say) (tuned *tune.Tuned, _ error) {
	unlock, err := output.Claim(t.filesAt(1).paths()...)
	if err != nil {
		return nil, err
	}
	defer unlock()
	x, tuning, err := t.plan(ctx, w, say)
	if err != nil {
		return nil, err
	}
	var cause error
	err = x.Run(ctx, func() { tuned, cause = tuning.Run() })
	switch {
	case tuned == nil:
		return nil, errors.Join(cause, err)
	case cause != nil || err != nil:
		return tuned, stopped(errors.Join(cause, err))
	}
	warnOfEach(say, tuned.Warnings)
	return tuned, t.write(say, tuned)
}

func (t Tune) write(say Say, tuned *tune.Tuned) error {
	if len(tuned.Rewritten) == 0 {
		if _, exists := output.Older(t.Out); exists {
			say("%s was not replaced, as nothing was rewritten: it still holds the earlier variant", t.Out)
		}
		return nil
	}
	texts := tuned.Files()
	files := t.filesAt(1)
	for number := 2; !files.canTake(texts); number++ {
		files = t.filesAt(number)
	}
	if files.variant != t.Out {
		say("%s stays as it is: it holds an accepted rewrite, or may have been edited", t.Out)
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
	say("wrote %s, %s and %s; to try it: %s", files.variant, files.design, files.diff, flag)
	if tuned.Renamed != nil {
		say("%s holds the design too, since a list of tools cannot rename. "+
			"Your application must follow the new names.", files.variant)
	}
	return nil
}
