package reports

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// finding is the rows that went wrong in one way: the same fault, on the same tools and argument.
type finding struct {
	likeness
	// rows is in the order of the cases, and then of the cells.
	rows []summary.Row
}

// likeness is what the rows of a finding share. Errors share only their kind.
type likeness struct {
	kind, tool, wanted, path         string
	toolDefinition, wantedDefinition *runfile.Tool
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

// findingList holds the findings of one cause, the largest first. Those of noAnswer are of all arms.
type findingList struct {
	cause    cause
	arm      tally.Arm
	findings []*finding
	byKey    map[likeness]*finding
}

// sorter puts each row that did not pass into one finding, or counts it as no worse than its reference.
type sorter struct {
	definitions summary.Definitions
	sweep       bool
	// references gives, for each variant, the arm that it is compared with.
	references map[tally.Arm]tally.Arm
	broken     map[caseInCell]compare.CaseChange
	label      func(*runfile.Case) string

	lists []*findingList
	// alike counts, for each variant, the cases that fail it and nowhere more often than its reference.
	alike map[tally.Arm]int
}

type caseInCell struct {
	arm       tally.Arm
	label     string
	toolCount int
}

func (r *Report) sortRows() *sorter {
	s := &sorter{
		definitions: r.summary.Definitions(),
		sweep:       r.summary.Header.Sweep,
		references:  map[tally.Arm]tally.Arm{},
		broken:      map[caseInCell]compare.CaseChange{},
		label:       r.summary.Run.Label,
		alike:       map[tally.Arm]int{},
	}
	for _, c := range r.summary.Comparisons {
		if c.New.Model == c.Base.Model {
			s.references[c.New] = c.Base
		}
	}
	for _, c := range r.baselineComparisons() {
		for _, change := range c.Broke {
			s.broken[caseInCell{c.New, change.Case, change.ToolCount}] = change
		}
	}
	var ofCase []summary.Row
	for row := range r.summary.Rows() {
		if len(ofCase) > 0 && ofCase[0].Case != row.Case {
			s.addCase(ofCase)
			ofCase = ofCase[:0]
		}
		ofCase = append(ofCase, row)
	}
	s.addCase(ofCase)
	s.order(r.summary.Cells)
	return s
}

func (r *Report) baselineComparisons() []wording.Comparison {
	if r.summary.Baseline == nil {
		return nil
	}
	return r.summary.Baseline.Comparisons
}

func (s *sorter) addCase(rows []summary.Row) {
	// listed has each arm that the case fails, and says whether that is in a finding.
	listed := map[tally.Arm]bool{}
	for _, row := range rows {
		arm := row.Cell.Arm
		switch {
		case row.Status() == runfile.Pass, row.Cell.Refused:
		case row.Status() == runfile.Error:
			s.listFor(noAnswer, tally.Arm{}).add(likeness{kind: row.Reason.Kind}, row)
		default:
			why, differs := s.causeOf(row, rows)
			listed[arm] = listed[arm] || differs
			if differs {
				s.listFor(why, arm).add(likenessOf(row, s.definitions), row)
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
	if hasTwin && !failsMoreOften(row, twin) {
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
		if other.Cell.Arm == s.references[row.Cell.Arm] && isJudged && (sameCount || !s.sweep) {
			return other, true
		}
	}
	return twin, false
}

// changeOf says how a row did worse than on the gate's base side, if it did.
func (s *sorter) changeOf(row summary.Row) (change compare.CaseChange, broke bool) {
	change, broke = s.broken[caseInCell{row.Cell.Arm, s.label(row.Case), row.Cell.ToolCount}]
	return change, broke
}

// failsMoreOften is false where either row has no verdict.
func failsMoreOften(row, than summary.Row) bool {
	return row.Fails()*than.Passes() > than.Fails()*row.Passes()
}

func likenessOf(row summary.Row, definitions summary.Definitions) likeness {
	why := row.Reason
	return likeness{
		kind: why.Kind, tool: why.Tool, wanted: why.Wanted, path: why.Path,
		toolDefinition:   definitions.In(row, why.Tool),
		wantedDefinition: definitions.In(row, why.Wanted),
	}
}

func (s *sorter) find(why cause, arm tally.Arm) *findingList {
	i := slices.IndexFunc(s.lists, func(l *findingList) bool { return l.cause == why && l.arm == arm })
	if i < 0 {
		return nil
	}
	return s.lists[i]
}

func (s *sorter) listFor(why cause, arm tally.Arm) *findingList {
	if list := s.find(why, arm); list != nil {
		return list
	}
	list := &findingList{cause: why, arm: arm, byKey: map[likeness]*finding{}}
	s.lists = append(s.lists, list)
	return list
}

func (l *findingList) add(key likeness, row summary.Row) {
	if l.byKey[key] == nil {
		l.byKey[key] = &finding{likeness: key}
		l.findings = append(l.findings, l.byKey[key])
	}
	l.byKey[key].rows = append(l.byKey[key].rows, row)
}

// order also gives every variant a list, so that one which broke nothing is said to.
func (s *sorter) order(cells []rates.Cell) {
	for variant := range s.references {
		s.listFor(thisVariant, variant)
	}
	column := func(l *findingList) int {
		return slices.IndexFunc(cells, func(c rates.Cell) bool { return c.Arm == l.arm })
	}
	slices.SortFunc(s.lists, func(a, b *findingList) int {
		return cmp.Or(column(a)-column(b), int(a.cause-b.cause))
	})
	for _, list := range s.lists {
		slices.SortStableFunc(list.findings, func(a, b *finding) int {
			return cmp.Or(len(firstOfEachCase(b.rows))-len(firstOfEachCase(a.rows)), len(b.rows)-len(a.rows))
		})
	}
}

// isAsInBaseline reports whether every row of the list passes as often as it did there.
func (l *findingList) isAsInBaseline() bool {
	isWorse := func(row summary.Row) bool { return !row.NoWorse }
	hasWorse := func(f *finding) bool { return slices.ContainsFunc(f.rows, isWorse) }
	return l.cause == otherwise && !slices.ContainsFunc(l.findings, hasWorse)
}

// firstOfEachCase takes rows that are in the order of the cases.
func firstOfEachCase(rows []summary.Row) []summary.Row {
	return slices.CompactFunc(slices.Clone(rows), func(a, b summary.Row) bool { return a.Case == b.Case })
}
