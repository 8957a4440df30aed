// Package harness runs suites against models: real ones, the built-in mock, or a recording.
//
// [Gate] runs suites and gives the verdict. [Run] returns the trials, and a [Plan] gives them one at a time.
package harness

import (
	"context"
	"errors"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

// AllTools stands, among [Options.Counts], for each case's own number of tools.
const AllTools = 0

// Variant replaces the definitions that have the names of its Tools, and runs beside the originals.
type Variant struct {
	Name  string
	Tools []*suites.Tool
}

// Design is another way to offer the suites' tools, which runs beside the originals as the variant Name.
// [suites.ParseDesign] and [suites.Retrieving] make one.
type Design struct {
	Name   string
	Design *suites.Design
}

// Revision is the base side of a gate: the definitions and system prompts as git has them. Nothing of it is run.
type Revision struct {
	// Ref names a commit of the clone that holds the suites' files.
	Ref string
	// Distractors names the tool files, if any, that were given in the place of the suites' own distractors.
	Distractors []string
	// Live says that servers list today's tools, so that the suites must name a tool file at Ref.
	Live bool
}

// App is your own program, whose requests are tested in the place of the suites' tools and system prompts.
// Load its suites with [suites.Options.App]. The models give the address and the key, and replace the model's name.
type App struct {
	// Command runs with no shell. It gets the prompt for an argument "{prompt}", or else on standard input.
	Command []string
	Dir     string
	// Env holds NAME=VALUE, on top of this process's variables, less the models' keys.
	Env []string
	// RunTools gives the program the calls, so that it runs its tools and its own loop.
	RunTools bool
}

// Options say what to run. Only Models is needed, and not even that with Replay or Answers.
// A replay takes what is left unsaid from its recording, and a gate from its baseline.
type Options struct {
	Models []Model
	App    *App
	// Judge decides what texts mean: for $means, and for the texts of imported cases.
	Judge *Model
	// Designs run after the Variants. Only, unless it is empty, names those of either to run, or "base".
	Variants []Variant
	Designs  []Design
	Only     []string
	// Cases holds globs over ids. Where Cases or Tags is set, a case must match one of its entries.
	Cases, Tags []string
	Shard       runfile.Shard

	// Counts makes the run a sweep over these numbers of tools. Sweep does so with those of a replay or a baseline.
	Counts []int
	Sweep  bool
	// Pick is how a sweep chooses further tools: "random", the default, or "similar".
	Pick string
	// Draw is "own", the default, where a sweep draws each case's tools apart, or "shared", where the cases of a
	// repeat share one draw, so that a prompt cache serves them.
	Draw string
	// Repeat and Seed default to 1.
	Repeat int
	Seed   *int64
	// Auto, in place of Repeat, asks in rounds until each comparison is decided: with the Baseline, between variants
	// or models, and between counts.
	Auto bool
	// Scoring is empty for our own rules, or "bfcl" for the leaderboard's.
	Scoring string

	// MinPass is a floor on the pass rate. With no floor and no base side, [Gate] wants every trial to pass.
	MinPass *float64
	// Baseline sends the lines of an earlier run, as [runfile.Run.Send] and [runfile.File] do.
	Baseline func(runfile.Sink) error
	// Against gates with no baseline, and implies Auto.
	Against *Revision
	// Margin is the loss in pass rate that the decision "holds" rules out. It defaults to 0.05.
	Margin float64

	// Concurrency defaults to 8, Timeout (for one request) to two minutes, and Retries to 8.
	Concurrency int
	Timeout     time.Duration
	Retries     *int
	// RPM caps requests a minute. MaxCalls and MaxCost stop the run; the latter needs Prices.
	RPM      float64
	MaxCalls int
	MaxCost  float64

	// Record names a recording, and the models are asked only for what it lacks.
	Record string
	// Replay names recordings that answer in place of any model. No connection is opened and no tool is run.
	Replay []string
	// Prune drops from the recording the answers of this run's models to requests that its suites no longer make.
	// PruneAll drops all that a whole run did not use.
	Prune, PruneAll bool
	// BatchOut and BatchIn ask the models through files in OpenAI's Batch format.
	BatchOut string
	BatchIn  []string
	// Answers names files of answers made elsewhere, to be scored with no model.
	Answers []string

	// Registry runs the calls that have no scripted result.
	Registry *Registry
	// Embedder is the model for retrieval by embeddings, at any server that has OpenAI's /embeddings.
	Embedder *Model
	// Retrievers gives the URL or the command of each of your own, by its name.
	Retrievers map[string]string
	// RetrieverEnv is the environment of their commands, as NAME=VALUE. Nil is this process's, less the models' keys.
	RetrieverEnv []string
}

func (o *Options) request() (runs.Request, error) {
	r := runs.Request{Prune: o.Prune, PruneAll: o.PruneAll, Baseline: o.Baseline, Against: (*runs.Revision)(o.Against)}
	r.Spec = runfile.Spec{
		Sweep: o.Sweep || len(o.Counts) > 0, Counts: o.Counts, Pick: o.Pick, Draw: o.Draw,
		Repeat: o.Repeat, Margin: o.Margin, Scoring: o.Scoring, Cases: o.Cases, Tags: o.Tags,
	}
	if o.Seed != nil {
		r.Seed = *o.Seed
		r.SeedGiven = true
	}
	if o.Auto {
		r.Auto = new(runfile.Auto)
	}
	r.Only = o.Only
	r.Shard = o.Shard
	r.Gated = o.MinPass != nil || o.Baseline != nil
	for _, variant := range o.Variants {
		r.Variants = append(r.Variants, plan.Variant{Name: variant.Name, Tools: variant.Tools})
	}
	for _, design := range o.Designs {
		if design.Name == "" || design.Design == nil {
			return r, errors.New("each of Designs needs a name and a design")
		}
		r.Variants = append(r.Variants, plan.Variant{Name: design.Name, Design: design.Design})
	}
	return r, nil
}

func (o *Options) access() workspace.Access {
	a := workspace.Access{
		Retrievers:  retrieval.Config{Own: o.Retrievers, Environment: o.RetrieverEnv},
		Limits:      client.Limits{RPM: o.RPM, MaxCalls: o.MaxCalls, MaxCost: o.MaxCost},
		Concurrency: o.Concurrency, Timeout: o.Timeout, Retries: o.Retries,
		Record: o.Record, Replay: o.Replay, BatchOut: o.BatchOut, BatchIn: o.BatchIn, Answers: o.Answers,
	}
	for _, model := range o.Models {
		a.Models = append(a.Models, workspace.Model(model))
	}
	a.Judge = (*workspace.Model)(o.Judge)
	if program := o.App; program != nil {
		a.App = &workspace.App{Command: &app.Command{Words: program.Command, Dir: program.Dir, Env: program.Env}}
		a.App.RunTools = program.RunTools
	}
	if m := o.Embedder; m != nil {
		a.Retrievers.Embedder = &retrieval.Embedder{
			Name: m.Name, ID: m.ID, BaseURL: m.BaseURL, APIKey: m.APIKey, Headers: m.Headers, Handler: m.Handler,
			Prices: m.Prices,
		}
	}
	if registry := o.Registry; registry != nil {
		a.Live = func(ctx context.Context, call wire.Call) string {
			return registry.Call(ctx, call.Name,
				call.Arguments)
		}
	}
	return a
}
