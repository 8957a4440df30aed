package tally

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// shard is one file of a run. A run that was not split is the shard with the index 0.
type shard struct {
	planned, trials int
	end             *runfile.End
}

func (r *Run) openShard(header *runfile.Header) error {
	if r.Header == nil {
		r.begin(header)
	} else {
		if err := r.checkShard(header); err != nil {
			return err
		}
		r.Header = mergeHeaders(*r.Header, header)
	}
	r.current = &shard{planned: header.Planned}
	r.shards[header.Shard.Index] = r.current
	return nil
}

// checkShard refuses a file that is not a further shard of this run.
func (r *Run) checkShard(header *runfile.Header) error {
	seen := r.shards[header.Shard.Index] != nil
	switch {
	case header.Fingerprint != r.Header.Fingerprint:
		return errors.New("this is another run than the one before it, with other suites, models or settings; " +
			"only shards of one run merge, and `compare` takes two runs")
	case header.Shard.Of != r.Header.Shard.Of:
		return fmt.Errorf("this run is split %d ways, and the one before it %d",
			max(header.Shard.Of, 1), max(r.Header.Shard.Of, 1))
	case seen && header.Shard.Of == 0:
		return errors.New("the run is given twice")
	case seen:
		return fmt.Errorf("shard %d/%d is given twice", header.Shard.Index, header.Shard.Of)
	}
	return nil
}

// mergeHeaders takes in a further shard. A gate that any shard was given holds for the whole.
func mergeHeaders(merged runfile.Header, next *runfile.Header) *runfile.Header {
	if next.MinPass != nil && (merged.MinPass == nil || *next.MinPass > *merged.MinPass) {
		merged.MinPass = next.MinPass
	}
	merged.AwaitsBaseline = merged.AwaitsBaseline || next.AwaitsBaseline
	merged.Unrecorded += next.Unrecorded
	return &merged
}

// Gaps says what keeps the run from being whole: missing shards, and files that are torn or were stopped.
func (r *Run) Gaps(oneShard bool) []error {
	var gaps []error
	if missing := r.missingShards(); len(missing) > 0 && !oneShard {
		gaps = append(gaps, errors.New("partial: missing shard "+phrase.Some(missing, 10)))
	}
	for _, index := range slices.Sorted(maps.Keys(r.shards)) {
		if gap := r.shards[index].gap(); gap != "" {
			gaps = append(gaps, fmt.Errorf("partial: %s %s", r.shardName(index), gap))
		}
	}
	if len(gaps) == 0 && len(r.ByArm) == 0 && !oneShard && !r.Unasked() {
		return []error{errors.New("the run holds no trial")}
	}
	return gaps
}

// CheckWhole returns all the run's gaps as one error, or nil.
func (r *Run) CheckWhole() error {
	var all error
	for _, gap := range r.Gaps(false) {
		if all != nil {
			gap = fmt.Errorf("%w; %w", all, gap)
		}
		all = gap
	}
	return all
}

// missingShards names only the first few, since a damaged header may claim any number.
func (r *Run) missingShards() []string {
	const most = 20
	var missing []string
	of := r.Header.Shard.Of
	for index := 1; index <= of && len(missing) < most; index++ {
		if r.shards[index] == nil {
			missing = append(missing, fmt.Sprintf("%d/%d", index, of))
		}
	}
	return missing
}

func (r *Run) shardName(index int) string {
	if of := r.Header.Shard.Of; of > 0 {
		return fmt.Sprintf("shard %d/%d", index, of)
	}
	return "the run"
}

// gap completes a sentence that begins with the shard's name, or is empty for a whole shard.
func (s *shard) gap() string {
	progress := fmt.Sprintf("%d of %d trials", s.trials, max(s.planned, s.trials))
	if s.trials > s.planned && s.planned > 0 {
		progress = phrase.Count(s.trials, "trial") // it asked in rounds
	}
	switch {
	case s.end == nil:
		return "is unfinished, with " + progress + " and no closing line"
	case s.end.Stopped != "":
		return "stopped after " + progress + ": " + s.end.Stopped
	case s.trials < max(s.planned, s.end.Trials):
		return "holds only " + progress
	}
	return ""
}

// MissingTrials counts what the shards that are here planned, and do not hold.
func (r *Run) MissingTrials() int {
	missing := 0
	for _, s := range r.shards {
		missing += max(s.planned-s.trials, 0)
	}
	return missing
}

// AnswerCounts returns how many answers the run took, and how many of them a recording gave.
func (r *Run) AnswerCounts() (answers, stored int) {
	for _, s := range r.shards {
		if s.end != nil {
			answers += s.end.Answers
			stored += s.end.StoredAnswers
		}
	}
	return answers, stored
}

// Embedding returns what all shards asked of the embedder, or nil.
func (r *Run) Embedding() *runfile.Embedding {
	var sum runfile.Embedding
	for _, index := range slices.Sorted(maps.Keys(r.shards)) {
		end := r.shards[index].end
		if end == nil || end.Embedding == nil {
			continue
		}
		sum.Model = end.Embedding.Model
		sum.Requests += end.Embedding.Requests
		sum.Cut += end.Embedding.Cut
		sum.Tokens += end.Embedding.Tokens
		if cost := end.Embedding.Cost; cost != nil {
			sum.Cost = new(*cmp.Or(sum.Cost, new(0.0)) + *cost)
		}
	}
	if sum.Requests == 0 {
		return nil
	}
	return &sum
}

// SideRequests returns those of all shards' programs, or nil.
func (r *Run) SideRequests() *runfile.SideRequests {
	return r.sumOver(func(end *runfile.End) *runfile.SideRequests { return end.Side })
}

// JudgeRequests returns those of all shards' judges, or nil.
func (r *Run) JudgeRequests() *runfile.SideRequests {
	return r.sumOver(func(end *runfile.End) *runfile.SideRequests { return end.Judged })
}

func (r *Run) sumOver(part func(*runfile.End) *runfile.SideRequests) *runfile.SideRequests {
	var sum runfile.SideRequests
	for _, index := range slices.Sorted(maps.Keys(r.shards)) {
		if end := r.shards[index].end; end != nil && part(end) != nil {
			sum.Add(*part(end))
		}
	}
	if sum.Requests == 0 {
		return nil
	}
	return &sum
}

// BaselineOutcome returns what the baseline that the run was given came to, or nil.
func (r *Run) BaselineOutcome() *runfile.BaselineOutcome {
	for _, s := range r.shards {
		if s.end != nil && s.end.Baseline != nil {
			return s.end.Baseline
		}
	}
	return nil
}

// Rounds returns what asking in rounds came to, or nil.
func (r *Run) Rounds() *runfile.Rounds {
	for _, s := range r.shards {
		if s.end != nil && s.end.Rounds != nil {
			return s.end.Rounds
		}
	}
	return nil
}
