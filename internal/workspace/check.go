package workspace

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/asker"
)

// Check refuses limits that are out of range, and sources of answers that do not go together.
func (a *Access) Check() error {
	negative := a.Concurrency < 0 || a.Timeout < 0 || a.Retries != nil && *a.Retries < 0 || a.MaxCalls < 0
	// Written so that NaN is refused too.
	limitsHold := a.RPM >= 0 && a.MaxCost >= 0
	streamed := slices.ContainsFunc(a.Models, func(m Model) bool { return m.Stream })
	unpriced := slices.ContainsFunc(a.allModels(), func(m Model) bool { return m.Prices == nil })
	unpriced = unpriced || a.Retrievers.Embedder != nil && a.Retrievers.Embedder.Prices == nil
	switch {
	case negative || !limitsHold:
		return errors.New("the concurrency, time-out, retries and limits cannot be negative")
	case a.Replays() && a.Record != "":
		return errors.New("give --record or --replay, not both; --record replays what the file already holds")
	case len(a.Answers) > 0 && (a.Replays() || a.Record != "" || a.Batched()):
		return errors.New("--answers takes the place of a model, so it goes with no recording or batch")
	case a.Batched() && a.Replays():
		return errors.New("a batch goes with --record, not --replay")
	case len(a.BatchIn) > 0 && a.Record == "":
		return errors.New("--batch-in needs --record, to keep the replies")
	case a.App != nil && (len(a.Answers) > 0 || a.Batched()):
		return errors.New("--app goes with no --answers and no batch")
	case a.Batched() && streamed:
		return errors.New("a batch cannot be streamed")
	case a.MaxCost > 0 && !a.Replays() && unpriced:
		return errors.New("--max-cost needs prices for every model, a judge or embedder too; " +
			"set them in tooltrial.yaml")
	}
	return asker.CheckBatchOut(a.BatchOut)
}
