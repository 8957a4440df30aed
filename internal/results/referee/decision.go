package referee

import (
	"cmp"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func (f *Referee) decisionOf(t *openTest, stopped string) runfile.Decision {
	v := t.verdict
	d := t.Label
	d.Decision = string(cmp.Or(v.Decision, decide.Undecided))
	d.Repeats = v.Rounds
	d.P = 1
	d.LargestLoss = 1
	switch {
	case v.Decision == "":
		d.Why = stopped
	case v.Decision == decide.Undecided:
		d.Why = cmp.Or(t.why, t.whyNoMoreRounds())
	}
	if v.Known {
		d.P = v.P
		d.LargestLoss = max(0, -v.Low)
		d.Change = &runfile.Change{Change: v.Change, Low: v.Low, High: v.High, AtLeast: v.Partial}
	}
	for i, p := range t.Pairs {
		f.noteCase(t, &d, p, t.cases[i], v.Findings[i])
	}
	return d
}

func (f *Referee) noteCase(t *openTest, d *runfile.Decision, p compare.Pair, c decide.Case, finding decide.Finding) {
	base := f.confirmationsOf(p.Base)
	now := f.confirmationsOf(p.New)
	d.Confirmations += base.count + now.count
	if list := compare.ListOf(finding, d); list != nil {
		all := stats.Pair{Base: c.Total(decide.Base), New: c.Total(decide.New)}
		*list = append(*list, t.TrialsOf(p, all, p.New, &now.failures, p.Base, &base.failures))
	}
	if p.Base.HasVerdict() {
		return
	}
	if c.Base.Repeats > 0 && c.Change() < 0 {
		d.Lost = append(d.Lost, t.TrialsOf(p, c.Pair, p.New))
	}
	if t.Rule.Stored {
		d.Added = append(d.Added, t.TrialsOf(p, stats.Pair{Base: c.Base, New: p.Written().New}))
	}
}

// whyNoMoreRounds says why they would not help. The run file stores this text.
func (t *openTest) whyNoMoreRounds() string {
	const ample = 10
	stored := 0
	onlyStored := false
	for i, p := range t.Pairs {
		stored = max(stored, p.Base.Trials())
		onlyStored = onlyStored || t.cases[i].Kind == decide.Unchanged || t.cases[i].Kind == decide.BaseGone
	}
	switch {
	case t.verdict.Count(decide.Broke) > 0:
		return "it trades some cases for others"
	case onlyStored && stored < ample:
		return fmt.Sprintf("further rounds cannot make up for a baseline of %s; make one with --repeat %d",
			phrase.Count(stored, "repeat"), ample)
	}
	return "the change is too near the margin for further rounds to settle; add cases, or widen --margin"
}
