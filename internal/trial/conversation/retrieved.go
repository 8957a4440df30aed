package conversation

import (
	"context"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// scoreRetrieval adds to a step's verdict whether its tools reached the model, and a fault for each that did not.
func (c *conversation) scoreRetrieval(step *suites.Step, verdict *score.Verdict) {
	searches, searching := c.offer.Searches()
	if !searching {
		if c.question.FromProgram {
			c.scoreOffer(step, verdict)
		}
		return
	}
	missed, needsCall := fewestMissed(step, c.offer.Shown())
	if !needsCall {
		return
	}
	verdict.Retrieved = new(len(missed) == 0)
	verdict.Faults = withoutMissing(verdict.Faults, missed)
	for i, name := range missed {
		verdict.Faults = slices.Insert(verdict.Faults, i, notRetrieved(name, searches))
	}
}

// withoutMissing is for tools that the model never had, and so did not fail to call.
func withoutMissing(faults []runfile.Fault, tools []string) []runfile.Fault {
	return slices.DeleteFunc(faults, func(f runfile.Fault) bool {
		return f.Kind == runfile.MissingCall && slices.Contains(tools, f.Tool)
	})
}

// unshown returns the tools that the case wants left alone, and that the model never had the chance to call.
func (c *conversation) unshown() []string {
	if _, searching := c.offer.Searches(); !searching && !c.question.FromProgram {
		return nil
	}
	var names []string
	for _, step := range c.c.Steps {
		for _, call := range step.Forbidden() {
			names = append(names, call.Tool)
		}
	}
	isShown := func(name string) bool { return tool.Find(c.shown, name) != nil }
	if needs := tool.Names(c.c.Needs); c.c.ExpectsNoCall() && !slices.ContainsFunc(needs, isShown) {
		names = append(names, needs...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), isShown)
}

// scoreUnreached settles the retrieval of the steps that a failure has cut off, so that failing early earns nothing.
// Where the model would have had to search, the score is not known.
func (c *conversation) scoreUnreached(ctx context.Context, from int) error {
	if _, searching := c.offer.Searches(); !searching {
		return nil
	}
	for i := from; i < len(c.c.Steps); i++ {
		if c.trial.Retrieved != nil && !*c.trial.Retrieved {
			return nil
		}
		step := c.c.Steps[i]
		if !c.prefetches {
			if missed, _ := fewestMissed(step, c.offer.Shown()); len(missed) > 0 {
				c.trial.Retrieved = nil
			}
			continue
		}
		if err := c.open(ctx, i); err != nil {
			return err
		}
		c.noteSearches(i)
		var verdict score.Verdict
		c.scoreRetrieval(step, &verdict)
		c.add(i, verdict)
	}
	return nil
}

// fewestMissed returns the tools that were not shown, of the acceptable set of calls that lacks the fewest.
// needsCall is false where the step can pass with no call.
func fewestMissed(step *suites.Step, shown []*tool.Definition) (fewest []string, needsCall bool) {
	for i, calls := range step.Expect {
		if len(calls) == 0 {
			return nil, false
		}
		var missed []string
		for _, call := range calls {
			if tool.Find(shown, call.Tool) == nil && !slices.Contains(missed, call.Tool) {
				missed = append(missed, call.Tool)
			}
		}
		if i == 0 || len(missed) < len(fewest) {
			fewest = missed
		}
	}
	return fewest, len(step.Expect) > 0
}

func notRetrieved(name string, searches []offer.Found) runfile.Fault {
	fault := runfile.Fault{Kind: runfile.NotRetrieved, Tool: name, Want: "among the tools found"}
	for _, search := range searches {
		if rank := search.Rank(name); rank > 0 && (fault.Rank == 0 || rank < fault.Rank) {
			fault.Rank = rank
		}
	}
	switch {
	case len(searches) == 0:
		fault.Got = "no search was made"
	case fault.Rank == 0:
		fault.Got = "no search ranked it"
	default:
		fault.Got = "its best rank was " + strconv.Itoa(fault.Rank)
	}
	fault.Message = name + " never reached the model: " + fault.Got
	return fault
}

// noteSearches adds to the trial the searches of the step that has just ended.
func (c *conversation) noteSearches(step int) {
	searches, _ := c.offer.Searches()
	for _, search := range searches[len(c.trial.Searches):] {
		noted := runfile.Search{Query: search.Query, Found: search.Given, Step: step}
		c.trial.Searches = append(c.trial.Searches, noted)
	}
}
