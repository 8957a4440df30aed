package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/recall"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

// Recall measures searches, as the command line gives them.
type Recall struct {
	Inputs
	Models     settings.Flags
	Retrievers settings.RetrievalFlags

	By, Tops, Cases, Tags []string
	OwnDistractors        bool
	MinRecall             float64

	Concurrency, Retries int
	Limits               client.Limits
	Timeout              time.Duration
	Record               string
	Replay               []string

	Format  string
	Verbose bool
}

// Do prints the recall, and judges it.
func (r *Recall) Do(ctx context.Context, console Console) error {
	if err := r.check(); err != nil {
		return err
	}
	all, files, err := r.Load(ctx, console)
	if err != nil {
		return err
	}
	cases, err := plan.Select(all, r.Cases, r.Tags)
	if err != nil {
		return err
	}
	options, err := r.options(all)
	if err != nil {
		return err
	}
	config, err := r.resolve(console, options.By, files)
	if err != nil {
		return err
	}
	result, err := r.measure(ctx, console, config, cases, options)
	if ctx.Err() != nil {
		console.Say("stopped before every case was searched for: %v", context.Cause(ctx))
		return Incomplete
	}
	if _, limited := errors.AsType[client.LimitError](err); limited {
		return stopped(console, err)
	}
	if err != nil {
		return err
	}
	return r.conclude(console, result)
}

func (r *Recall) check() error {
	r.Format = strings.ToLower(r.Format)
	switch {
	case r.Format != "text" && r.Format != "json":
		return fmt.Errorf("--format takes text or json here, not %q", r.Format)
	case !(r.MinRecall >= 0 && r.MinRecall <= 1):
		return errors.New("--min-recall must be from 0 to 1, as in 0.9")
	case r.Record != "" && len(r.Replay) > 0:
		return errors.New("give --record or --replay, not both")
	case r.Timeout <= 0 || r.Retries < 0:
		return errors.New("--timeout must be above 0, and --retries cannot be negative")
	}
	return nil
}

func (r *Recall) options(all []*suites.Suite) (recall.Options, error) {
	options := recall.Options{Distractors: r.OwnDistractors || len(r.Distractors) > 0, Concurrency: r.Concurrency}
	for _, text := range r.Tops {
		top, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || top < 1 {
			return options, fmt.Errorf("--top: %q is not a whole number from 1", text)
		}
		options.Tops = append(options.Tops, top)
	}
	if len(options.Tops) == 0 {
		options.Tops = defaultTops(all)
	}
	names := r.By
	if len(names) == 0 {
		names = r.defaultRetrievers(all)
	}
	for _, name := range names {
		if name := strings.TrimSpace(name); name != "" && !slices.Contains(options.By, name) {
			options.By = append(options.By, name)
		}
	}
	if len(options.By) == 0 {
		return options, errors.New("--by names no retriever")
	}
	return options, nil
}

// defaultTops ends at the smallest top that a suite retrieves, so that the gate is no kinder than a run.
func defaultTops(all []*suites.Suite) []int {
	usual := []int{1, 5, 10}
	var own []int
	for _, suite := range all {
		if suite.Retrieve != nil {
			own = append(own, suite.Retrieve.Top)
		}
	}
	if len(own) == 0 {
		return usual
	}
	last := slices.Min(own)
	return append(slices.DeleteFunc(usual, func(top int) bool { return top >= last }), last)
}

// defaultRetrievers includes those that flags describe, which would else be passed over in silence.
func (r *Recall) defaultRetrievers(all []*suites.Suite) []string {
	var names []string
	for _, suite := range all {
		if suite.Retrieve == nil {
			names = append(names, retrieval.BM25)
		} else {
			names = append(names, suite.Retrieve.By)
		}
	}
	if r.Retrievers.Embedder != "" && !slices.ContainsFunc(names, retrieval.UsesEmbedder) {
		names = append(names, retrieval.Embeddings)
	}
	for _, pair := range r.Retrievers.Retrievers {
		name, _, _ := strings.Cut(pair, "=")
		names = append(names, name)
	}
	return names
}

func (r *Recall) resolve(console Console, by, inputs []string) (retrieval.Config, error) {
	use := settings.Asking
	if len(r.Replay) > 0 {
		use = settings.Stored
		console.Say("replaying %s, with no address and no key", phrase.Some(r.Replay, 3))
	}
	r.Retrievers.NoOtherModel = true
	found, err := settings.ResolveRetrieval(r.Retrievers, r.Models, use, by)
	if err != nil {
		return retrieval.Config{}, err
	}
	for _, notice := range found.Notices {
		console.Say("%s", notice)
	}
	config := found.Config
	config.Replay = use == settings.Stored
	config.Timeout = r.Timeout
	config.Retries = r.Retries
	return config, output.Guard([]string{r.Record}, slices.Concat(inputs, found.Files))
}

func (r *Recall) measure(
	ctx context.Context, console Console, config retrieval.Config, cases []*plan.Case, options recall.Options,
) (result *recall.Result, err error) {
	switch {
	case config.Replay:
		config.Recording, err = recording.Open(r.Replay...)
	case r.Record != "":
		config.Recording, err = recording.Extend(r.Record)
	}
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.finish(config.Recording)) }()
	if config.Replay && len(r.By) == 0 {
		sayUnmeasured(console, config.Recording, options.By)
	}
	config.Pace = client.NewPace(ctx, r.Limits)
	set, err := retrieval.Open(config)
	if err != nil {
		return nil, err
	}
	result, err = recall.Measure(ctx, set, cases, options)
	if use := set.Embedding(); use != nil {
		console.Say("%s.", use)
	}
	return result, errors.Join(err, set.Close())
}

func (r *Recall) finish(file *recording.File) error {
	switch {
	case file == nil:
		return nil
	case r.Record == "":
		return file.Close()
	}
	_, err := file.Finish(false)
	return err
}

func (r *Recall) print(console Console, result *recall.Result) error {
	if r.Format == "json" {
		return jsonx.Print(console.Out, result)
	}
	return result.WriteText(console.Out, r.Verbose)
}

func (r *Recall) conclude(console Console, result *recall.Result) error {
	if err := r.print(console, result); err != nil {
		return err
	}
	below := result.Below(r.MinRecall)
	for _, rate := range below {
		console.Say("FAIL: the recall of %s at top %d is %v, below --min-recall %v",
			rate.By, rate.Top, rate, r.MinRecall)
	}
	switch {
	case len(result.Errors) > 0:
		if r.Format == "json" {
			count := phrase.Count(len(result.Errors), "error")
			console.Say("incomplete: %s, such as: %s", count, result.Errors[0].Message)
		}
		return Incomplete
	case len(below) > 0:
		return GateFailed
	}
	return nil
}
