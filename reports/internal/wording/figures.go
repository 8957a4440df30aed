// Package wording puts what the judge found into words: the figures, a comparison's sentence, a budget's answers,
// a verdict's reasons and the notes. It decides nothing.
//
// Budget, Comparison and Baseline embed the judge's data. Each repeats the fields that stand before its sentences,
// which keeps the members of the JSON report in their order.
package wording

import (
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Percent writes a rate for people.
func Percent(rate float64) string {
	if rate < 1 {
		rate = min(rate, 0.999) // never rounded up to a perfect score
	}
	return fmt.Sprintf("%.1f%%", 100*rate)
}

// Share is blank for nil, so that a column of shares can be dropped.
func Share(rate *float64) string {
	if rate == nil {
		return ""
	}
	return Percent(*rate)
}

// Rate writes one with its interval, and is blank for nil.
func Rate(rate *rates.Rate) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprintf("%s [%.0f, %.0f]", Percent(rate.Rate), 100*rate.Low, 100*rate.High)
}

// Points writes a change with its interval.
func Points(d compare.Difference) string {
	points := func(x float64) string { return strings.Replace(fmt.Sprintf("%+.1f", 100*x), "-0.0", "+0.0", 1) }
	if d.AtLeast {
		return fmt.Sprintf("at least %s [%s, …]", points(d.Change), points(d.Low))
	}
	return fmt.Sprintf("%s [%s, %s]", points(d.Change), points(d.Low), points(d.High))
}

// Counts words the first few counts.
func Counts(list []breakdown.Count, limit int) string {
	texts := make([]string, len(list))
	for i, c := range list {
		texts[i] = fmt.Sprintf("%s ×%d", c.Name, c.Count)
	}
	return phrase.Some(texts, limit)
}

// Result is an effect's, with its grounds where the change beside it does not show them.
func Result(e *compare.Effect) string {
	if e.Broke > 0 && e.Pass.High >= 0 {
		return fmt.Sprintf("%s (%d broke)", e.Result, e.Broke)
	}
	return e.Result
}

// Scope words what a floor is over.
func Scope(f gate.Floor) string {
	scope := f.Score
	if f.Tag != "" {
		scope += " for the tag " + f.Tag
	}
	if f.Suite != "" {
		scope += " in " + f.Suite
	}
	return scope
}

func fraction(t stats.Tally) string { return fmt.Sprintf("%d/%d", t.Passes, t.Repeats) }

// caseAt names a case, with its count in a sweep.
func caseAt(h *runfile.Header, label string, toolCount int) string {
	if h.Sweep {
		return label + " at " + phrase.Count(toolCount, "tool")
	}
	return label
}

// And reads "a, b and c". There must be an item.
func And(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Capital begins a sentence.
func Capital(sentence string) string {
	first := min(len(sentence), 1)
	return strings.ToUpper(sentence[:first]) + sentence[first:]
}
