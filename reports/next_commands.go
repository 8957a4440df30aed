package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

func (a adviser) explain() suggestion {
	f := a.failing(runfile.WrongTool)
	if list := a.sorted.lists; f == nil && len(list) > 0 && list[0].cause == moreTools {
		f = a.failing()
	}
	if f == nil || !a.live || a.knowsTheCause() {
		return suggestion{}
	}
	row := f.rows[0]
	return suggestion{
		"find by experiment which tool makes the case " + phrase.Clip(row.Case.ID, 60) + " fail",
		a.command("explain", trialFlags, a.selectCase(row.Case, false), a.sameOffer(row)),
	}
}

// dropped returns the budget of the first arm that is shown to lose as tools are added, or nil.
func (a adviser) dropped() *wording.Budget {
	drops := func(c sweep.CountChange) bool {
		return c.OnTheseCases == compare.Worse || c.Outcome == sweep.Drops
	}
	for _, b := range a.summary.Budgets {
		if slices.ContainsFunc(b.Counts, drops) {
			return &b
		}
	}
	return nil
}

func (a adviser) searches() bool {
	return slices.ContainsFunc(a.summary.Cells, func(c rates.Cell) bool { return c.Tallies.Series.Searches })
}

func (a adviser) search() suggestion {
	b := a.dropped()
	if b == nil || !a.live || a.searches() {
		return suggestion{}
	}
	largest := b.Counts[len(b.Counts)-1].ToolCount
	top := min(max(b.Reference, 3), 10)
	words := []string{"--model", b.Model, "--counts", strconv.Itoa(largest), "--retrieve", "bm25:" + strconv.Itoa(top)}
	return suggestion{
		fmt.Sprintf("see whether a search for the best %d of %d tools wins the loss back", top, largest),
		a.command("sweep", trialFlags, a.suiteFiles(), words, a.seedFlag()),
	}
}

func (a adviser) recall() suggestion {
	purpose := "see how many tools a search must give, and the words that each missed one lacks; needs no model"
	missed := slices.ContainsFunc(a.summary.Retrieval, func(r rates.Retrieval) bool { return r.NotRetrieved > 0 })
	if !missed && (a.live || a.dropped() == nil) {
		return suggestion{}
	}
	if !missed {
		purpose = "--retrieve bm25:10 would offer fewer tools: see whether it finds the needed ones; needs no model"
	}
	words := []string{"--top", "1,5,10,20"}
	filled := slices.ContainsFunc(a.summary.Cells, func(c rates.Cell) bool { return c.Distractors })
	if filled && !a.given.has("--distractors") {
		words = append(words, "--with-distractors")
	}
	return suggestion{purpose, a.command("recall", append(serverFlags, "--distractors"), a.suiteFiles(), words)}
}

// repeat is for a comparison in which cases changed, and which could not tell that from noise.
func (a adviser) repeat() suggestion {
	isOpen := func(c wording.Comparison) bool {
		return c.Outcome == compare.NoneDetected && len(c.Broke)+len(c.Healed) > 0
	}
	h := a.summary.Header
	isFew := h.Repeat < compare.GatingRepeats && h.Auto == nil && h.Shard.Of <= 1
	if !a.live || !isFew || a.options.RunCommand == "" || !slices.ContainsFunc(a.summary.Comparisons, isOpen) {
		return suggestion{}
	}
	return suggestion{
		"ask until the differences are told from noise; --max-calls sets a limit",
		phrase.Printable(a.options.RunCommand + " --repeat auto"),
	}
}

// sweep is for a plain run that mostly passes. It names the distractors, as a suite's own may be too few.
func (a adviser) sweep() suggestion {
	const most = 128 // what OpenAI takes in a request
	h := a.summary.Header
	first := a.summary.Cells[0]
	own := slices.MaxFunc(h.Suites, func(x, y runfile.Suite) int { return x.OwnTools - y.OwnTools }).OwnTools
	isPlain := !h.Sweep && len(h.Variants) <= 1 && a.summary.Baseline == nil && !a.searches()
	if !a.live || !isPlain || own == 0 || first.Pass == nil || first.Pass.Rate < 0.8 {
		return suggestion{}
	}
	counts := "all,40," + strconv.Itoa(most)
	if own >= 40 {
		counts = "10,all"
	}
	words := []string{"--model", first.Model, "--counts", counts, "--distractors", "builtin"}
	return suggestion{"see how many tools the model can take", a.command("sweep", modelFlags, a.suiteFiles(), words)}
}

// tune needs cases on both sides of its split. It rewrites descriptions, which decide what tool is called.
func (a adviser) tune() suggestion {
	const fewestPrompts = 16
	f := a.failing(runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall)
	// The mock cannot write.
	if f == nil || !a.live || f.rows[0].Cell.Mock {
		return suggestion{}
	}
	row := f.rows[0]
	prompts := map[string]bool{}
	for _, c := range a.summary.Cases {
		if c.Suite == row.Case.Suite {
			prompts[c.Prompt] = true
		}
	}
	if len(prompts) < fewestPrompts {
		return suggestion{}
	}
	return suggestion{
		"have the descriptions at fault rewritten, and the result tested; --dry-run shows the cost",
		a.command("tune", trialFlags, firstOf(a.selectCase(row.Case, false), 1), a.sameOffer(row)),
	}
}

// moreCases is for a suite of the user's own that is too small to say much about other prompts.
func (a adviser) moreCases() suggestion {
	h := a.summary.Header
	file := h.Suites[0].File
	isOwn := strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml")
	isSheet := slices.ContainsFunc(a.summary.Cases, func(c *runfile.Case) bool { return c.File != file })
	isSmall := SweepWarning(len(a.summary.Cases), a.options.Margin) != ""
	if !a.live || !h.Sweep || !isOwn || isSheet || !isSmall || a.summary.Cells[0].Mock {
		return suggestion{}
	}
	words := []string{"--append", "--out", file, "--cases", "50", "--model", a.summary.Cells[0].Model}
	return suggestion{
		"have more cases drafted into the suite, to narrow the intervals",
		a.command("init", modelFlags, words),
	}
}

func (a adviser) lint() suggestion {
	if a.failing() == nil {
		return suggestion{}
	}
	return suggestion{
		"check the definitions for what may make models err; needs no model",
		a.command("lint", serverFlags, a.suiteFiles()),
	}
}

// page is for a run with trials to look into.
func (a adviser) page() suggestion {
	hasFindings := slices.ContainsFunc(a.sorted.lists, func(l *findingList) bool { return len(l.findings) > 0 })
	command := cmp.Or(a.options.ReportCommand, a.options.RunCommand)
	isOneShard := a.summary.Header.Shard.Of > 1 && a.options.RunCommand != ""
	if !hasFindings || command == "" || a.options.HasPage || isOneShard {
		return suggestion{}
	}
	purpose := "browse the trials and the definitions"
	if a.options.ReportCommand == "" && a.live && !strings.Contains(command, " --record ") {
		purpose = "ask again, and browse the trials and the definitions"
	}
	return suggestion{purpose, phrase.Printable(command) + " --report report.html"}
}
