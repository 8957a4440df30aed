package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// chapter is a list of findings in words. Its title counts all of them, also those that get no entry.
type chapter struct {
	title string
	// lead names the tools that took the most calls, where the findings are too many to show that. It may be empty.
	lead    string
	entries []entry
	// closing counts what was left out, and may be empty.
	closing string
}

// allowance is how many findings of a list are shown, and how many of those at what depth.
type allowance struct {
	entries, deep int
	depth         depth
}

// chapters words the findings. A terminal has little room, and a page that folds has more.
func (r *Report) chapters(sorted *sorter, roomy bool) []chapter {
	var chapters []chapter
	leads := true
	for _, list := range sorted.lists {
		allowed := r.allowanceOf(list, leads, len(sorted.lists))
		if roomy {
			allowed = allowance{commentFailures, commentFailures, withExample}
		}
		if roomy && r.options.Verbose {
			allowed = allowance{len(list.findings), len(list.findings), withExample}
		}
		c := chapter{title: r.titleOf(list, sorted)}
		shown := firstOf(list.findings, allowed.entries)
		for i, f := range shown {
			told := casesOnly
			if i < allowed.deep {
				told = allowed.depth
			}
			c.entries = append(c.entries, r.entry(f, sorted, told))
		}
		if left := list.findings[len(shown):]; len(left) > 0 {
			c.closing = fmt.Sprintf("… and %s, in %s",
				phrase.Count(len(left), "more finding"), phrase.Count(len(casesIn(left)), "case"))
		}
		if leads && len(shown) < len(list.findings) && !list.isAsInBaseline() {
			c.lead = takersIn(list)
		}
		chapters = append(chapters, c)
		leads = leads && (list.cause == noAnswer || len(shown) == 0)
	}
	return chapters
}

// allowanceOf gives most to the leading list of a test that failed, whose reader has come to mend it.
func (r *Report) allowanceOf(list *findingList, leads bool, lists int) allowance {
	oneCell := len(r.summary.Cells) == 1
	switch {
	case list.cause == noAnswer:
		return allowance{5, 1, withRerun}
	case list.isAsInBaseline():
		return allowance{entries: 1}
	case list.cause == lostAsWritten && (!leads || r.Verdict.Status == Passed):
		return allowance{entries: 3}
	case list.cause == asNew && !leads:
		return allowance{3, 1, withExample}
	case leads && oneCell && r.Verdict.Status != Passed:
		return allowance{20, 6, withExample}
	case leads && lists <= 2 && r.Verdict.Status != Passed:
		return allowance{3, 1, withExample}
	case leads:
		return allowance{3, 1, withRerun}
	case list.cause == otherwise && r.summary.Header.Sweep:
		return allowance{entries: 1}
	case list.cause == otherwise:
		return allowance{entries: 3}
	}
	return allowance{2, 1, withRerun}
}

// takersIn names the tools that were called in the place of others in the most cases.
func takersIn(list *findingList) string {
	const fewestCases, mostTools = 3, 2
	byTaker := map[string][]*finding{}
	for _, f := range list.findings {
		if f.wanted != "" {
			taker := withPlace(f.tool, f.toolDefinition)
			byTaker[taker] = append(byTaker[taker], f)
		}
	}
	takers := slices.DeleteFunc(countCases(byTaker), func(c breakdown.Count) bool { return c.Count < fewestCases })
	if len(takers) == 0 {
		return ""
	}
	return "Called instead most often: " + wording.Counts(firstOf(takers, mostTools), mostTools)
}

// countCases puts the name with the most cases first.
func countCases(byName map[string][]*finding) []breakdown.Count {
	counts := map[string]int{}
	for name, findings := range byName {
		counts[name] = len(casesIn(findings))
	}
	return breakdown.Ranked(counts)
}

func casesIn(findings []*finding) map[*runfile.Case]bool {
	cases := map[*runfile.Case]bool{}
	for _, f := range findings {
		for _, row := range f.rows {
			cases[row.Case] = true
		}
	}
	return cases
}

func (r *Report) titleOf(list *findingList, sorted *sorter) string {
	cases := phrase.Count(len(casesIn(list.findings)), "case")
	title := ""
	switch list.cause {
	case noAnswer:
		return cases + " got no answer"
	case thisVariant:
		return r.variantTitle(list, sorted)
	case sinceBaseline:
		title = cases + " broke since " + r.summary.Baseline.Name()
	case lostAsWritten:
		title = cases + " passed less often as written than in " + r.summary.Baseline.Name()
	case asNew:
		title = cases + " failed the rule for new and edited ones"
	case moreTools:
		title = cases + " failed more often as tools were added"
	case otherwise:
		title = cases + " failed" + r.otherwiseWords(list, sorted)
	}
	if len(r.summary.Breakdowns) > 1 {
		title = r.armName(list.arm) + ": " + title
	}
	return title + kindsIn(list)
}

// otherwiseWords sets the remaining failures apart from those that have a list before them.
func (r *Report) otherwiseWords(list *findingList, sorted *sorter) string {
	arm := list.arm
	reference, isVariant := sorted.references[arm]
	switch {
	case isVariant:
		return " where " + reference.Variant + " has no verdict"
	case sorted.find(moreTools, arm) != nil:
		return " even with the fewest tools"
	case list.isAsInBaseline():
		return " as in " + r.summary.Baseline.Name()
	case sorted.find(sinceBaseline, arm) != nil, sorted.find(lostAsWritten, arm) != nil, sorted.find(asNew, arm) != nil:
		return " besides"
	}
	return ""
}

func (r *Report) variantTitle(list *findingList, sorted *sorter) string {
	reference := sorted.references[list.arm].Variant
	i := slices.IndexFunc(r.summary.Comparisons, func(c wording.Comparison) bool { return c.New == list.arm })
	compared := r.summary.Comparisons[i]
	lost := "no case lost"
	if len(list.findings) > 0 {
		lost = phrase.Count(len(casesIn(list.findings)), "case") + " lost" + kindsIn(list)
	} else if sorted.find(sinceBaseline, list.arm) != nil {
		lost = "no other case lost"
	}
	parts := []string{lost}
	if broken := compare.Labels(compare.Certain(compared.Broke)); len(broken) > 0 {
		parts = append(parts, fmt.Sprintf("%d broke (%s)", len(broken), phrase.Some(broken, 2)))
	}
	if won := compare.Labels(compared.Healed); len(won) > 0 {
		parts = append(parts, fmt.Sprintf("%d won (%s)", len(won), phrase.Some(won, 2)))
	}
	if alike := sorted.alike[list.arm]; alike > 0 {
		parts = append(parts, fmt.Sprintf("%d failed in both", alike))
	}
	return fmt.Sprintf("%s against %s: %s", r.armName(list.arm), reference, strings.Join(parts, ", "))
}

// kindsIn counts the cases of each kind of fault, where the entries do not show that at a glance.
func kindsIn(list *findingList) string {
	if len(list.findings) <= 2 {
		return ""
	}
	byKind := map[string][]*finding{}
	for _, f := range list.findings {
		byKind[f.kind] = append(byKind[f.kind], f)
	}
	return " (" + wording.Counts(countCases(byKind), 4) + ")"
}
