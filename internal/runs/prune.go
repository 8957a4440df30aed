package runs

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/suites"
)

// Prunable returns how many exchanges Prune or PruneAll would drop, without asking anything or writing any file.
func (p *Plan) Prunable(ctx context.Context) (int, error) {
	if err := p.peek(); err != nil || p.recording == nil || !p.request.Prunes() {
		return 0, err
	}
	pr, err := p.newPruner()
	if err != nil {
		return 0, err
	}
	for job := range p.jobs() {
		if err := pr.replay(ctx, job); err != nil {
			return 0, err
		}
	}
	if err := p.spare(ctx); err != nil {
		return 0, err
	}
	return p.recording.Prunable(), nil
}

// pruner finds what is stale, by replaying today's suites in every way that the recording was made.
type pruner struct {
	*Plan
	player *conversation.Player
	// tried holds the sizes of request that have been replayed, and swept the models that have a sweep.
	tried map[requestSize]bool
	swept map[string]bool
	// untraced holds the models whose answers cannot be told from stale ones: a variant no longer fits, or a run had
	// other MCP servers. foreign holds the sizes of their sweeps with other distractors.
	untraced map[string]bool
	foreign  map[requestSize]bool
	// unsourced holds the models with a run whose sources are not noted. known names all of today's tools.
	unsourced, known map[string]bool
	// present says, for each case that is these suites' alone, whether they still have it.
	present map[string]bool
}

type requestSize struct {
	model, caseID string
	tools         int
}

func (p *Plan) newPruner() (*pruner, error) {
	player, err := p.replayer()
	if err != nil {
		return nil, err
	}
	player.Leaderboard = p.Header.Scoring == leaderboard
	return &pruner{
		Plan: p, player: player,
		tried: map[requestSize]bool{}, swept: map[string]bool{}, untraced: map[string]bool{},
		foreign: map[requestSize]bool{}, unsourced: map[string]bool{}, known: map[string]bool{},
	}, nil
}

// spare marks as used what the run did not use, and pruning is to keep.
func (p *Plan) spare(ctx context.Context) error {
	if p.request.PruneAll {
		if p.unrecorded > 0 {
			p.recording.KeepNotes()
		}
		return nil
	}
	pr, err := p.newPruner()
	if err != nil {
		return err
	}
	if err := pr.findCases(); err != nil {
		return err
	}
	setups, err := p.allSetups()
	if err != nil {
		return err
	}
	for _, model := range p.Header.Models {
		if err := pr.replayModel(ctx, &model, setups); err != nil {
			return err
		}
	}
	return p.recording.KeepAllBut(pr.stale)
}

func (pr *pruner) stale(x recording.Unused) bool {
	present, ours := pr.present[x.Case]
	inRun := slices.ContainsFunc(pr.Header.Models, func(m runfile.Model) bool { return m.Name == x.Model })
	switch {
	case !ours || !inRun || x.Draw >= recording.FirstFreshDraw:
		return false
	case !present:
		return true
	case x.Imported || pr.untraced[x.Model] || pr.foreign[requestSize{model: x.Model, tools: len(x.Tools)}]:
		return false
	case pr.unsourced[x.Model] && slices.ContainsFunc(x.Tools, func(name string) bool { return !pr.known[name] }):
		return false
	}
	// A count that was not replayed may belong to a sweep of which the recording has no note.
	return !pr.swept[x.Model] || pr.tried[requestSize{x.Model, x.Case, len(x.Tools)}]
}

func (pr *pruner) findCases() error {
	recorded, err := pr.recording.Suites()
	if err != nil {
		return err
	}
	pr.present = map[string]bool{}
	var current []recording.Suite
	var foreign []string
	for _, suite := range pr.workspace.Suites {
		current = append(current, pr.noteOf(suite))
	}
	for _, suite := range recorded {
		same := func(s recording.Suite) bool { return s.Name == suite.Name && s.File == suite.File }
		if !slices.ContainsFunc(current, same) {
			foreign = append(foreign, suite.Cases...)
			continue
		}
		for _, id := range suite.Cases {
			pr.present[id] = false
		}
	}
	for _, suite := range current {
		for _, id := range suite.Cases {
			pr.present[id] = true
		}
	}
	for _, id := range foreign {
		delete(pr.present, id)
	}
	return nil
}

// noteOf describes a suite in the same words from whichever folder it is run.
func (p *Plan) noteOf(suite *suites.Suite) recording.Suite {
	note := recording.Suite{Name: suite.Name}
	for _, c := range suite.Cases {
		note.Cases = append(note.Cases, c.ID)
	}
	if info, err := os.Stat(suite.File); err == nil && info.Mode().IsRegular() {
		from, _ := filepath.Abs(filepath.Dir(p.recordingPath()))
		to, _ := filepath.Abs(suite.File)
		path, _ := filepath.Rel(from, to) // with no such path, the name has to do
		note.File = filepath.ToSlash(path)
	}
	return note
}

// replayModel replays this run's settings and each recorded setup of a model, for all the repeats that there are.
func (pr *pruner) replayModel(ctx context.Context, model *runfile.Model, setups []recording.Setup) error {
	setups = slices.DeleteFunc(slices.Clone(setups), func(s recording.Setup) bool {
		return s.Model.Name != model.Name || s.Case != ""
	})
	variants, err := pr.variantsOf(setups)
	if err != nil {
		return err
	}
	for _, setup := range setups {
		pr.compareSources(setup)
	}
	setups = append(setups, recording.Setup{Model: *model, Spec: pr.trials.Spec})
	repeats := pr.recording.Repeats(model.Name)
	for _, setup := range setups {
		pr.swept[model.Name] = pr.swept[model.Name] || len(setup.Counts) > 0
		// Each count goes alone, as the smallest decides which cases a sweep leaves out.
		levels := slices.Collect(slices.Chunk(setup.Counts, 1))
		if len(levels) == 0 {
			levels = [][]int{nil}
		}
		for _, counts := range levels {
			settings := plan.Settings{Spec: setup.Spec, Models: []*runfile.Model{&setup.Model}, Retracing: true}
			settings.Counts = counts
			settings.Repeat = repeats
			settings.Cases = nil
			settings.Tags = nil
			if err := pr.replayLevel(ctx, settings, variants); err != nil {
				return err
			}
		}
	}
	return nil
}

// variantsOf returns the run's variants and the recorded ones. Those of the run, and later tool files, make their
// namesakes stale. Recorded designs of one name may be different suites', so each of them counts.
func (pr *pruner) variantsOf(setups []recording.Setup) ([]plan.Variant, error) {
	var all []recording.Variant
	for _, setup := range setups {
		all = append(all, setup.Variants...)
	}
	latest, err := pr.readVariants(all)
	if err != nil {
		return nil, err
	}
	variants := withVariants(pr.trials.Variants, latest)
	seen := map[string]bool{}
	for _, setup := range setups {
		for _, recorded := range setup.Variants {
			isNamesake := func(v plan.Variant) bool { return v.Name == recorded.Name }
			given := len(pr.request.Variants) > 0 && slices.ContainsFunc(pr.trials.Variants, isNamesake)
			if recorded.Design == nil || given || seen[string(recorded.Design)] {
				continue
			}
			seen[string(recorded.Design)] = true
			variant, err := pr.variantFrom(recorded)
			if err != nil {
				return nil, err
			}
			variants = append(variants, variant)
		}
	}
	return variants, nil
}

// replayLevel replays the base and each variant at one count.
func (pr *pruner) replayLevel(ctx context.Context, settings plan.Settings, variants []plan.Variant) error {
	base, err := plan.New(pr.workspace.Suites, settings)
	if err != nil {
		return nil // its count is then not tried, so its exchanges stay
	}
	if err := pr.replayPlan(ctx, base); err != nil {
		return err
	}
	for _, variant := range variants {
		settings.Variants = []plan.Variant{variant}
		settings.Only = []string{variant.Name}
		trials, err := plan.New(pr.workspace.Suites, settings)
		if err != nil {
			pr.untraced[settings.Models[0].Name] = true
			continue
		}
		if err := pr.replayPlan(ctx, trials); err != nil {
			return err
		}
	}
	return nil
}

func (pr *pruner) replayPlan(ctx context.Context, trials *plan.Plan) error {
	for job := range trials.Jobs() {
		if err := pr.replay(ctx, job); err != nil {
			return err
		}
	}
	return nil
}

func (pr *pruner) replay(ctx context.Context, job plan.Job) error {
	pr.tried[requestSize{job.Model.Name, job.ID, len(job.Offered)}] = true
	for _, d := range job.Offered {
		pr.known[d.Name] = true
	}
	if !pr.isRecorded(job) {
		return nil
	}
	_, err := pr.player.Play(ctx, job)
	return err
}
