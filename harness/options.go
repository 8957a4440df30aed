// Package harness runs suites against models: real ones, the built-in mock, or a recording.
//
// [Run] is all that most programs need. Package
// [github.com/tooltrial/tooltrial/reports] judges and renders what it returns.
package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/suites"
)

// Mock is the name of the built-in model, which needs no address and no key.
const Mock = source.Mock

// AllTools stands, among [Options.Counts], for each case's own number of tools.
const AllTools = 0

// Model is a model and how to reach it. Nothing is read from the environment.
type Model struct {
	// Name appears in results. It is also what the server is asked for, unless ID is set.
	Name, ID string
	// BaseURL defaults to OpenAI's.
	BaseURL, APIKey string
	// Handler, if set, answers in this process in place of a server.
	Handler http.Handler
	// API is "chat" or "responses". It defaults to responses at OpenAI's address, and to chat elsewhere.
	API    string
	Stream bool
	// Params are further members of each request, such as temperature.
	Params map[string]json.RawMessage
	Prices *runfile.Prices
}

// Variant replaces the definitions that have the names of its Tools, and runs beside the originals.
type Variant struct {
	Name  string
	Tools []*suites.Tool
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
}

const leaderboard = "bfcl"

func (o *Options) batched() bool { return o.BatchOut != "" || len(o.BatchIn) > 0 }

func (o *Options) prunes() bool { return o.Prune || o.PruneAll }

// recordingPath returns the recording that the run changes, if it changes one.
func (o *Options) recordingPath() string {
	if o.Record == "" && o.prunes() {
		return o.Replay[0]
	}
	return o.Record
}

// Check refuses options that are out of range or do not go together. A run does so by itself.
func (o *Options) Check() error {
	replays, answered := len(o.Replay) > 0, len(o.Answers) > 0
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{len(o.Models) == 0 && !replays && !answered, `no model is set; the model "mock" needs no key`},
		{o.Sweep && len(o.Counts) == 0 && !replays, "a sweep needs counts, such as --counts 5,10,20"},
		{o.Concurrency < 0 || o.Timeout < 0 || o.Retries != nil && *o.Retries < 0 || !(o.RPM >= 0) || o.MaxCalls < 0 || !(o.MaxCost >= 0), "the concurrency, time-out, retries and limits cannot be negative"},
		{o.Scoring != "" && o.Scoring != leaderboard, fmt.Sprintf("scoring must be %s or left out, not %q", leaderboard, o.Scoring)},
		{replays && o.Record != "", "give --record or --replay, not both; --record replays what the file already holds"},
		{answered && (replays || o.Record != "" || o.batched()), "--answers takes the place of a model, so it goes with no recording or batch"},
		{answered && (o.Repeat > 1 || len(o.Models) > 1 || len(o.Variants) > 0 || len(o.Counts) > 0), "--answers holds one answer for each case, so it goes with no repeats, variants, counts or second model"},
		{o.prunes() && o.Record == "" && len(o.Replay) != 1, "--prune needs one recording"},
		{o.prunes() && (len(o.Cases) > 0 || len(o.Tags) > 0 || o.Shard.Of > 1 || o.batched()), "--prune needs a whole run, with no --case, --tag, --shard or batch"},
		{o.Prune && o.PruneAll, "give --prune or --prune-all, not both"},
		{o.batched() && replays, "a batch goes with --record, not --replay"},
		{len(o.BatchIn) > 0 && o.Record == "", "--batch-in needs --record, to keep the replies"},
		{o.batched() && slices.ContainsFunc(o.Models, func(m Model) bool { return m.Stream }), "a batch cannot be streamed"},
		{o.MaxCost > 0 && !replays && slices.ContainsFunc(o.Models, func(m Model) bool { return m.Prices == nil }), "--max-cost needs prices for every model; set them in tooltrial.yaml"},
	} {
		if rule.broken {
			return errors.New(rule.message)
		}
	}
	return nil
}

// connection returns how the models are asked, with the defaults filled in.
func (o *Options) connection() source.Config {
	config := source.Config{Timeout: o.Timeout, Retries: *cmp.Or(o.Retries, new(source.DefaultRetries)), Replay: len(o.Replay) > 0,
		Limits: client.Limits{RPM: o.RPM, MaxCalls: o.MaxCalls, MaxCost: o.MaxCost}, BatchIn: o.BatchIn, BatchOut: o.BatchOut}
	for _, model := range o.Models {
		config.Models = append(config.Models, source.Model(model))
	}
	return config
}
