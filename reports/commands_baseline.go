package reports

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/reports/internal/page"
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

// baseSideFlags give the gate its base side, whichever kind that is.
func (a adviser) baseSideFlags() flags {
	if b := a.summary.Baseline; b != nil && b.Ref != "" {
		return flags{{"--against", b.Ref}}
	}
	return a.baselineFlags()
}

// accept is for a plain run that differs from its baseline as a whole. A sweep may have taken its counts from there.
func (a adviser) accept() suggestion {
	b := a.summary.Baseline
	baselines := a.baselineFlags()
	words := a.runWords()
	isNarrowed := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(narrowingFlags, word) })
	differs := b != nil && (b.Regression && len(a.brokenCases()) == 0 || len(b.Removed) > 0)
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

// brokenCases returns the cases that broke a gate.
func (r *Report) brokenCases() []*runfile.Case {
	broken := map[string]bool{}
	for _, c := range r.summary.BaselineComparisons() {
		for _, change := range compare.Certain(c.Broke) {
			broken[change.Case] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.summary.Cases), func(c *runfile.Case) bool {
		return !broken[r.summary.Run.Label(c)]
	})
}

// acceptance gives the lines that accept the loss of the broken cases, and of no other.
func (r *Report) acceptance() []page.Section {
	const most = 10
	var sections []page.Section
	for _, suite := range r.summary.Header.Suites {
		var lines []string
		for _, c := range r.brokenCases() {
			if c.Suite == suite.Name {
				lines = append(lines, "  "+strconv.Quote(c.ID)+": # say why")
			}
		}
		if len(lines) > 0 && len(lines) <= most && r.Verdict.Status == Failed {
			title := "Only if this loss is meant, add to " + cmp.Or(suite.File, suite.Name)
			sections = append(sections, page.Section{Title: title, Code: "accept:\n" + strings.Join(lines, "\n")})
		}
	}
	return sections
}
