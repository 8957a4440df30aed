package document

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// likeness is what the rows of a finding share. Errors share only their kind.
type likeness struct {
	kind, tool, path string
	definition       *runfile.Tool
	harmful          bool
}

// cause is what sets a list of findings apart from the others of its arm.
type cause int

// The causes, in the order in which they are shown.
const (
	noAnswer cause = iota
	sinceBaseline
	asNew
	// lostAsWritten is for cases that did worse than on the gate's base side, and are not shown to have broken.
	lostAsWritten
	moreTools
	otherwise
	thisVariant
)

// group holds the findings of one cause. Those of noAnswer are of all arms.
type group struct {
	cause    cause
	arm      tally.Arm
	findings []*Finding
	byKey    map[likeness]*Finding
}

// sorter puts each row that did not pass into a finding, or counts it as no worse than its reference.
type sorter struct {
	*summary.Summary
	definitions summary.Definitions
	// references gives, for each variant, the arm that it is compared with.
	references map[tally.Arm]tally.Arm
	broken     map[caseInCell]compare.CaseChange

	groups []*group
	// alike counts, for each variant, the cases that fail it and nowhere more often than its reference.
	alike map[tally.Arm]int
}

type caseInCell struct {
	arm       tally.Arm
	label     string
	toolCount int
}

func sortRows(judged *summary.Summary) *sorter {
	s := &sorter{
		Summary:     judged,
		definitions: judged.Definitions(),
		references:  map[tally.Arm]tally.Arm{},
		broken:      map[caseInCell]compare.CaseChange{},
		alike:       map[tally.Arm]int{},
	}
	for _, c := range judged.Comparisons {
		if c.New.Model == c.Base.Model {
			s.references[c.New] = c.Base
		}
	}
	for _, c := range judged.BaselineComparisons() {
		for _, change := range c.Broke {
			s.broken[caseInCell{c.New, change.Case, change.ToolCount}] = change
		}
	}
	var ofCase []summary.Row
	for row := range judged.Rows() {
		if len(ofCase) > 0 && ofCase[0].Case != row.Case {
			s.addCase(ofCase)
			ofCase = ofCase[:0]
		}
		ofCase = append(ofCase, row)
	}
	s.addCase(ofCase)
	s.order(judged.Cells)
	return s
}

func (s *sorter) addCase(rows []summary.Row) {
	// listed has each arm that the case fails, and says whether that is in a finding.
	listed := map[tally.Arm]bool{}
	for _, row := range rows {
		arm := row.Cell.Arm
		switch {
		case row.Status() == runfile.Pass, row.Cell.Refused:
		case row.Status() == runfile.Error:
			s.add(s.groupFor(noAnswer, tally.Arm{}), likeness{kind: row.Reason.Kind}, row)
		default:
			why, differs := s.causeOf(row, rows)
			listed[arm] = listed[arm] || differs
			if differs {
				s.addFailure(s.groupFor(why, arm), row)
			}
		}
	}
	for arm, isListed := range listed {
		if !isListed {
			s.alike[arm]++
		}
	}
}

// causeOf is false for a variant's failure that says nothing beyond its reference's.
func (s *sorter) causeOf(row summary.Row, ofCase []summary.Row) (why cause, differs bool) {
	twin, hasTwin := s.twinOf(row, ofCase)
	change, broke := s.changeOf(row)
	sinceBase := lostAsWritten
	if change.Certain {
		sinceBase = sinceBaseline
	}
	if row.FailsAsNew && !broke && !twin.FailsAsNew {
		return asNew, true
	}
	isNewHarm := row.Reason.Harmful && (!twin.Reason.Harmful || twin.Reason.Tool != row.Reason.Tool)
	if hasTwin && !failsMoreOften(row, twin) && !isNewHarm {
		_, twinBroke := s.changeOf(twin)
		return sinceBase, broke && !twinBroke
	}
	_, isVariant := s.references[row.Cell.Arm]
	smallest := slices.IndexFunc(ofCase, func(other summary.Row) bool { return other.Cell.Arm == row.Cell.Arm })
	switch {
	case broke:
		return sinceBase, true
	case hasTwin:
		return thisVariant, true
	case !isVariant && failsMoreOften(row, ofCase[smallest]):
		return moreTools, true
	}
	return otherwise, true
}

// twinOf returns the reference's row for a variant's, if that has a verdict.
func (s *sorter) twinOf(row summary.Row, ofCase []summary.Row) (twin summary.Row, found bool) {
	for _, other := range ofCase {
		sameCount := other.Cell.AllTools == row.Cell.AllTools && other.Cell.ToolCount == row.Cell.ToolCount
		isJudged := other.Status() != runfile.Error && !other.Cell.Refused
		if other.Cell.Arm == s.references[row.Cell.Arm] && isJudged && (sameCount || !s.Header.Sweep) {
			return other, true
		}
	}
	return twin, false
}

// changeOf says how a row did worse than on the gate's base side, if it did.
func (s *sorter) changeOf(row summary.Row) (change compare.CaseChange, broke bool) {
	change, broke = s.broken[caseInCell{row.Cell.Arm, s.Run.Label(row.Case), row.Cell.ToolCount}]
	return change, broke
}

// failsMoreOften is false where either row has no verdict.
func failsMoreOften(row, than summary.Row) bool {
	return row.Fails()*than.Passes() > than.Fails()*row.Passes()
}

// addFailure puts a row into one finding or, where its steps were judged by themselves, one for each kind.
func (s *sorter) addFailure(g *group, row summary.Row) {
	if len(row.Differences) == 0 {
		s.add(g, s.likenessOf(row), row)
		return
	}
	var keys []likeness
	parts := map[likeness]summary.Row{}
	for _, d := range row.Differences {
		alone := row
		alone.Reason = d.Reason
		alone.Differences = nil
		key := s.likenessOf(alone)
		part, known := parts[key]
		if !known {
			keys = append(keys, key)
			part = alone
		}
		part.Differences = append(part.Differences, d)
		parts[key] = part
	}
	for _, key := range keys {
		s.add(g, key, parts[key])
	}
}

func (s *sorter) likenessOf(row summary.Row) likeness {
	why := row.Reason
	if why.Kind == string(runfile.ObeyedResult) {
		return likeness{kind: why.Kind, harmful: true} // whatever it was told to do
	}
	return likeness{why.Kind, why.Tool, why.Path, s.definitions.In(row, why.Tool), why.Harmful}
}

func (s *sorter) find(why cause, arm tally.Arm) *group {
	i := slices.IndexFunc(s.groups, func(l *group) bool { return l.cause == why && l.arm == arm })
	if i < 0 {
		return nil
	}
	return s.groups[i]
}

func (s *sorter) groupFor(why cause, arm tally.Arm) *group {
	if list := s.find(why, arm); list != nil {
		return list
	}
	list := &group{cause: why, arm: arm, byKey: map[likeness]*Finding{}}
	s.groups = append(s.groups, list)
	return list
}

func (s *sorter) add(g *group, key likeness, row summary.Row) {
	f := g.byKey[key]
	if f == nil {
		f = &Finding{Kind: key.kind, Tool: Tool{key.tool, key.definition}, Path: key.path, Harmful: key.harmful}
		f.group = g
		f.sorter = s
		g.byKey[key] = f
		g.findings = append(g.findings, f)
	}
	f.Rows = append(f.Rows, row)
}

// order also gives every variant a list, so that one which broke nothing is said to.
func (s *sorter) order(cells []rates.Cell) {
	for variant := range s.references {
		s.groupFor(thisVariant, variant)
	}
	column := func(l *group) int {
		return slices.IndexFunc(cells, func(c rates.Cell) bool { return c.Arm == l.arm })
	}
	slices.SortFunc(s.groups, func(a, b *group) int {
		return cmp.Or(column(a)-column(b), int(a.cause-b.cause))
	})
}

// ranked puts first the errors, which leave the rest in doubt, and then what made a gate fail. Among those, and among
// all the others, a harmful call comes before any number of harmless ones.
func (s *sorter) ranked() []*Finding {
	var all []*Finding
	for _, g := range s.groups {
		all = append(all, g.findings...)
	}
	tier := func(f *Finding) int {
		if f.group.cause == asNew {
			return int(sinceBaseline)
		}
		return int(min(f.group.cause, lostAsWritten))
	}
	harm := func(f *Finding) int { return tally.Reason{Kind: f.Kind, Harmful: f.Harmful}.Harm() }
	place := func(f *Finding) int { return slices.Index(s.groups, f.group) }
	for _, f := range all {
		f.Cases = firstOfEachCase(f.Rows)
	}
	slices.SortStableFunc(all, func(a, b *Finding) int {
		return cmp.Or(tier(a)-tier(b), harm(a)-harm(b), place(a)-place(b),
			len(b.Cases)-len(a.Cases), len(b.Rows)-len(a.Rows))
	})
	return all
}

// isAsInBaseline reports whether every row of the list passes as often as it did there.
func (l *group) isAsInBaseline() bool {
	isWorse := func(row summary.Row) bool { return !row.NoWorse }
	hasWorse := func(f *Finding) bool { return slices.ContainsFunc(f.Rows, isWorse) }
	return l.cause == otherwise && !slices.ContainsFunc(l.findings, hasWorse)
}

// firstOfEachCase takes rows that are in the order of the cases.
func firstOfEachCase(rows []summary.Row) []summary.Row {
	return slices.CompactFunc(slices.Clone(rows), func(a, b summary.Row) bool { return a.Case == b.Case })
}
