// Package harness runs suites against models: real ones, the built-in mock, or a recording.
//
// [Run] is all that most programs need. Package
// [github.com/tooltrial/tooltrial/reports] judges and renders what it returns.
package harness

import (
	"cmp"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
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

// Options say what to run. Only Models is needed, and not even that with Replay or Answers.
type Options struct {
	Models   []Model
	Variants []Variant
	// Counts makes the run a sweep over these numbers of tools. Sweep does so
	// with the counts of the recording that is replayed.
	Counts []int
	Sweep  bool
	// Pick is how a sweep chooses further tools: "random", the default, or "similar".
	Pick string
	// Repeat and Seed default to 1. A replay has the recorded seed, and all the repeats that were recorded.
	Repeat int
	Seed   *int64
	// Cases holds globs over ids. Where Cases or Tags is set, a case must match one of its entries.
	Cases, Tags []string
	Shard       runfile.Shard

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
	// Prune drops from the recording what is stale: the answers of this run's models to requests that its suites
	// no longer make. Other repeats, models, counts, variants and suites stay.
	Prune bool
	// BatchOut and BatchIn ask the models through files in OpenAI's Batch format.
	BatchOut string
	BatchIn  []string
	// Answers names files of answers made elsewhere, to be scored with no model.
	Answers []string
	// Scoring is empty for our own rules, or "bfcl" for the leaderboard's.
	Scoring string

	// Registry runs the calls that have no scripted result.
	Registry *Registry

	// PruneAll drops from the recording all that a whole run did not use.
	PruneAll bool
	// Gated says that the run will be held to a floor or a baseline. A sweep then also runs the cases that
	// need more tools than its smallest count, at the counts where they fit. A suite's own floors imply it.
	Gated bool

	// Designs run after the Variants. Only, unless it is empty, names those of either to run, or "base".
	Designs []Design
	Only    []string
	// Embedder is the model for retrieval by embeddings, at any server that has OpenAI's /embeddings.
	Embedder *Model
	// Retrievers gives the URL or the command of each of your own, by its name.
	Retrievers map[string]string
	// RetrieverEnv is the environment of their commands, as NAME=VALUE. Nil is this process's, less the models' keys.
	RetrieverEnv []string

	// Auto, in place of Repeat, asks in rounds until each comparison is decided: with the Baseline, between variants
	// or models, and between counts. A replay does so where the recorded run did.
	Auto bool
	// Margin is the loss in pass rate that the decision "holds" rules out. It defaults to 0.05.
	Margin float64
	// Baseline gives Auto the lines of an earlier run, as [runfile.Run.Send] does. Give the report the same baseline.
	Baseline func(runfile.Sink) error
	// Against gates with no baseline, and implies Auto. The report needs nothing more.
	Against *Revision

	// Draw is "own", the default, where a sweep draws each case's tools apart, or "shared", where the cases of a
	// repeat share one draw, so that a prompt cache serves them.
	Draw string
}

const leaderboard = "bfcl"

func (o *Options) varied() bool { return len(o.Variants)+len(o.Designs) > 0 }

func (o *Options) batched() bool { return o.BatchOut != "" || len(o.BatchIn) > 0 }

func (o *Options) prunes() bool { return o.Prune || o.PruneAll }

// recordingPath returns the recording that the run changes, if it changes one.
func (o *Options) recordingPath() string {
	if o.Record == "" && o.prunes() {
		return o.Replay[0]
	}
	return o.Record
}

func (o *Options) seed() int64 { return *cmp.Or(o.Seed, new(int64(1))) }

// settings returns the options that decide which trials there are, with the defaults filled in.
func (o *Options) settings() (plan.Settings, error) {
	models, err := describeAll(o.Models)
	settings := plan.Settings{
		Models:  models,
		Counts:  o.Counts,
		Pick:    o.Pick,
		Draw:    o.Draw,
		Seed:    o.seed(),
		Repeat:  cmp.Or(o.Repeat, 1),
		Scoring: o.Scoring,
		Cases:   o.Cases,
		Tags:    o.Tags,
		Shard:   o.Shard,
		Gated:   o.Gated || o.Against != nil,
	}
	for _, variant := range o.Variants {
		settings.Variants = append(settings.Variants, plan.Variant{Name: variant.Name, Tools: variant.Tools})
	}
	for _, design := range o.Designs {
		settings.Variants = append(settings.Variants, plan.Variant{Name: design.Name, Design: design.Design})
	}
	return settings, err
}

// running returns the options that decide how trials are run, with the defaults filled in. file may be nil.
func (o *Options) running(file *recording.File) (rounds.Config, error) {
	config := rounds.Config{Concurrency: o.Concurrency}
	config.Asker = asker.Config{
		Clients:   map[string]client.Config{},
		Limits:    client.Limits{RPM: o.RPM, MaxCalls: o.MaxCalls, MaxCost: o.MaxCost},
		Recording: file,
		Replay:    len(o.Replay) > 0,
		BatchIn:   o.BatchIn,
		BatchOut:  o.BatchOut,
	}
	for _, model := range o.Models {
		connection, err := model.connection()
		if err != nil {
			return config, err
		}
		connection.Timeout = cmp.Or(o.Timeout, asker.DefaultTimeout)
		connection.Retries = *cmp.Or(o.Retries, new(asker.DefaultRetries))
		config.Asker.Clients[model.Name] = connection
	}
	config.Retrievers = o.retrievers(file, len(o.Replay) > 0)
	return config, nil
}
