package document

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

// countCases puts the name with the most cases first.
func countCases(byName map[string][]*Finding) []breakdown.Count {
	counts := map[string]int{}
	for name, findings := range byName {
		counts[name] = len(CasesIn(findings))
	}
	return breakdown.Ranked(counts)
}

// CasesIn returns the cases that have any of the findings.
func CasesIn(findings []*Finding) map[*runfile.Case]bool {
	cases := map[*runfile.Case]bool{}
	for _, f := range findings {
		for _, row := range f.Rows {
			cases[row.Case] = true
		}
	}
	return cases
}

func (s *sorter) titleOf(g *group) string {
	cases := phrase.Count(len(CasesIn(g.findings)), "case")
	title := ""
	switch g.cause {
	case noAnswer:
		return cases + " got no answer"
	case thisVariant:
		return s.variantTitle(g)
	case sinceBaseline:
		title = cases + " broke since " + s.Baseline.Name()
	case lostAsWritten:
		title = cases + " passed less often as written than in " + s.Baseline.Name()
	case asNew:
		title = cases + " failed the rule for new and edited ones"
	case moreTools:
		title = cases + " failed more often as tools were added"
	case otherwise:
		title = cases + " failed" + s.otherwiseWords(g)
	}
	if len(s.Breakdowns) > 1 {
		title = ArmName(s.Summary, g.arm) + ": " + title
	}
	return title + kindsIn(g)
}

// otherwiseWords sets the remaining failures apart from those that have a list before them.
func (s *sorter) otherwiseWords(g *group) string {
	arm := g.arm
	reference, isVariant := s.references[arm]
	switch {
	case isVariant:
		return " where " + reference.Variant + " has no verdict"
	case s.find(moreTools, arm) != nil:
		return " even with the fewest tools"
	case g.isAsInBaseline():
		return " as in " + s.Baseline.Name()
	case s.find(sinceBaseline, arm) != nil, s.find(lostAsWritten, arm) != nil, s.find(asNew, arm) != nil:
		return " besides"
	}
	return ""
}

func (s *sorter) variantTitle(g *group) string {
	reference := s.references[g.arm].Variant
	i := slices.IndexFunc(s.Comparisons, func(c wording.Comparison) bool { return c.New == g.arm })
	compared := s.Comparisons[i]
	lost := "no case lost"
	if len(g.findings) > 0 {
		lost = phrase.Count(len(CasesIn(g.findings)), "case") + " lost" + kindsIn(g)
	} else if s.find(sinceBaseline, g.arm) != nil {
		lost = "no other case lost"
	}
	parts := []string{lost}
	if broken := compare.Labels(compare.Certain(compared.Broke)); len(broken) > 0 {
		parts = append(parts, fmt.Sprintf("%d broke (%s)", len(broken), phrase.Some(broken, 2)))
	}
	if won := compare.Labels(compared.Healed); len(won) > 0 {
		parts = append(parts, fmt.Sprintf("%d won (%s)", len(won), phrase.Some(won, 2)))
	}
	if alike := s.alike[g.arm]; alike > 0 {
		parts = append(parts, fmt.Sprintf("%d failed in both", alike))
	}
	return fmt.Sprintf("%s against %s: %s", ArmName(s.Summary, g.arm), reference, strings.Join(parts, ", "))
}

// kindsIn counts the cases of each kind of fault, where the entries do not show that at a glance.
func kindsIn(g *group) string {
	if len(g.findings) <= 2 {
		return ""
	}
	byKind := map[string][]*Finding{}
	for _, f := range g.findings {
		byKind[f.Kind] = append(byKind[f.Kind], f)
	}
	return " (" + wording.Counts(countCases(byKind), 4) + ")"
}
