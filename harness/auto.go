package harness

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/results/compare"
)

// checkAuto refuses to ask in rounds where they could not follow one another.
func (o *Options) checkAuto() error {
	switch {
	case o.Against != nil && o.Baseline != nil:
		return errors.New("give --against or --baseline, not both")
	case o.Against != nil && (o.Repeat > 0 || o.Shard.Of > 1 || o.batched() || len(o.Answers) > 0):
		return errors.New("--against asks in rounds, each chosen by the last one's answers, " +
			"so it goes with no number of repeats, no --shard, no batch and no --answers")
	case !o.Auto:
		return nil
	case o.Repeat > 0:
		return errors.New("give Auto or Repeat, not both")
	case o.Shard.Of > 1:
		return errors.New("--repeat auto decides on all the cases together, so it goes with no --shard; " +
			"raise --concurrency, or give the shards a number of repeats")
	case o.batched() || len(o.Answers) > 0:
		return errors.New("--repeat auto chooses each round by the last one's answers, " +
			"so it goes with no batch and no --answers")
	case !(o.Margin == 0 || o.Margin >= 0.001 && o.Margin < 1):
		return fmt.Errorf("the margin must be from 0.001 to below 1, not %v", o.Margin)
	}
	return nil
}

func (o *Options) takesRecordedRepeats() bool { return o.Repeat == 0 && !o.Auto }

// followRounds has a replay ask in rounds where the recorded run did, and has as much to compare.
func (p *Plan) followRounds(last recording.Setup) {
	o := &p.options
	if last.Auto == nil {
		return
	}
	o.Margin = cmp.Or(o.Margin, last.Auto.Margin)
	withinRun := len(o.Only) != 1 && len(last.Variants) > 0 || len(o.Counts) != 1 && len(last.Counts) > 1
	whole := o.Shard.Of <= 1 && len(o.Cases)+len(o.Tags) == 0
	// Against a baseline, the first round alone would be a far weaker gate, whichever cases are chosen.
	o.Auto = o.Auto || o.Repeat == 0 && (o.Baseline != nil || whole && withinRun && !last.AgainstBaseline)
}

// compares reports whether the run has anything to decide.
func (p *Plan) compares() bool {
	h := p.Header
	gated := p.options.Baseline != nil || p.options.Against != nil
	return gated || len(h.Variants) > 1 || len(h.Models) > 1 || len(h.Counts) > 1
}

// prepareAuto notes in the header that the run asks in rounds, and reads the base side of its gate.
func (p *Plan) prepareAuto() error {
	o := &p.options
	if !o.Auto {
		return nil
	}
	// A replay may have come to ask in rounds since the options were checked.
	if err := o.checkAuto(); err != nil {
		return err
	}
	if !p.compares() {
		return errors.New("--repeat auto needs something to compare: --against, --baseline, a variant, " +
			"a second model, or a sweep's counts. To make a baseline, give a number of repeats")
	}
	p.Header.Auto = &runfile.Auto{Margin: cmp.Or(o.Margin, compare.DefaultMargin)}
	var err error
	switch {
	case o.Against != nil:
		p.revision, err = newRevisionSide(p)
	case o.Baseline != nil:
		p.earlier, err = readEarlierRun(p)
	}
	if p.asksNothing() {
		p.Header.Planned = 0
	}
	return err
}

// asksNothing reports whether the run can pass unasked, as no request differs from its revision's.
func (p *Plan) asksNothing() bool { return p.revision != nil && p.revision.line.Unchanged }
