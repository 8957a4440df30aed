package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Check refuses options that are out of range or do not go together. A run does so by itself.
func (o *Options) Check() error {
	return cmp.Or(o.checkValues(), o.checkAuto(), o.checkFiles(), o.checkModels())
}

func (o *Options) checkValues() error {
	negative := o.Concurrency < 0 || o.Timeout < 0 || o.Retries != nil && *o.Retries < 0 || o.MaxCalls < 0
	// Written so that NaN is refused too.
	limitsHold := o.RPM >= 0 && o.MaxCost >= 0
	switch {
	case len(o.Models) == 0 && len(o.Replay) == 0 && len(o.Answers) == 0:
		return errors.New(`no model is set; the model "mock" needs no key`)
	case o.Sweep && len(o.Counts) == 0 && len(o.Replay) == 0:
		return errors.New("a sweep needs counts, such as --counts 5,10,20")
	case negative || !limitsHold:
		return errors.New("the concurrency, time-out, retries and limits cannot be negative")
	case slices.ContainsFunc(o.Designs, func(d Design) bool { return d.Name == "" || d.Design == nil }):
		return errors.New("each of Designs needs a name and a design")
	case o.Scoring != "" && len(o.Designs) > 0:
		return errors.New("the leaderboard's grader knows only its own tools, so --scoring goes with no design")
	case o.Scoring != "" && o.Scoring != leaderboard:
		return fmt.Errorf("scoring must be %s or left out, not %q", leaderboard, o.Scoring)
	}
	return nil
}

func (o *Options) checkFiles() error {
	replays := len(o.Replay) > 0
	answered := len(o.Answers) > 0
	switch {
	case replays && o.Record != "":
		return errors.New("give --record or --replay, not both; --record replays what the file already holds")
	case answered && (replays || o.Record != "" || o.batched()):
		return errors.New("--answers takes the place of a model, so it goes with no recording or batch")
	case answered && (o.Repeat > 1 || len(o.Models) > 1 || o.varied() || len(o.Counts) > 0):
		return errors.New("--answers holds one answer for each case, " +
			"so it goes with no repeats, variants, counts or second model")
	case o.prunes() && o.Record == "" && len(o.Replay) != 1:
		return errors.New("--prune needs one recording")
	case o.prunes() && (len(o.Cases) > 0 || len(o.Tags) > 0 || o.Shard.Of > 1 || o.batched()):
		return errors.New("--prune needs a whole run, with no --case, --tag, --shard or batch")
	case o.Prune && o.PruneAll:
		return errors.New("give --prune or --prune-all, not both")
	case o.batched() && replays:
		return errors.New("a batch goes with --record, not --replay")
	case len(o.BatchIn) > 0 && o.Record == "":
		return errors.New("--batch-in needs --record, to keep the replies")
	}
	return nil
}

func (o *Options) checkModels() error {
	streamed := slices.ContainsFunc(o.Models, func(m Model) bool { return m.Stream })
	unpriced := slices.ContainsFunc(o.Models, func(m Model) bool { return m.Prices == nil })
	unpriced = unpriced || o.Embedder != nil && o.Embedder.Prices == nil
	switch {
	case o.batched() && streamed:
		return errors.New("a batch cannot be streamed")
	case o.MaxCost > 0 && len(o.Replay) == 0 && unpriced:
		return errors.New("--max-cost needs prices for every model, an embedder too; set them in tooltrial.yaml")
	}
	return nil
}
