package reports

import (
	"slices"
	"strconv"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
)

// baselineRepeats makes a baseline steady enough for the rounds to be short.
const baselineRepeats = 10

var (
	// narrowingFlags would make a baseline of less than the old one may hold.
	narrowingFlags = []string{"--case", "--tag", "--only", "--shard"}
	// gatingFlags are those of a gate's run that have no place in a baseline's. Each takes a value.
	gatingFlags = []string{
		"--baseline", "--repeat", "--margin", "--min-pass",
		"--out", "--report", "--format", "--max-calls", "--max-cost",
	}
)

// runWords returns the command that made the run, or nothing where that is not known.
func (a adviser) runWords() []string {
	words, err := shellquote.Split(a.options.RunCommand)
	if err != nil {
		return nil
	}
	return words
}

func (a adviser) baselineFlags() flags {
	words := a.runWords()
	var found flags
	for i, word := range words {
		if word == "--baseline" && i+1 < len(words) {
			found = append(found, words[i:i+2])
		}
	}
	return found
}

// knowsTheCause reports whether an edit since the baseline is tied to the cases that broke.
func (a adviser) knowsTheCause() bool {
	b := a.summary.Baseline
	hasCases := func(c analysis.Change) bool { return len(c.Cases) > 0 }
	return b != nil && b.Regression && slices.ContainsFunc(b.Changes, hasCases)
}

// accept is for a plain run that differs from its baseline. A sweep may have taken its counts from there.
func (a adviser) accept() suggestion {
	b := a.summary.Baseline
	baselines := a.baselineFlags()
	words := a.runWords()
	isNarrowed := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(narrowingFlags, word) })
	differs := b != nil && (b.Regression || len(b.Removed) > 0)
	if !differs || !a.live || a.summary.Header.Sweep || len(baselines) != 1 || isNarrowed {
		return suggestion{}
	}
	for _, name := range gatingFlags {
		for i := slices.Index(words, name); i >= 0; i = slices.Index(words, name) {
			words = slices.Delete(words, i, min(i+2, len(words)))
		}
	}
	making := []string{"--repeat", strconv.Itoa(baselineRepeats), "--min-pass", "0", "--out", baselines[0][1]}
	return suggestion{"only if this change is meant: make it the baseline", commandText(words, making)}
}
