package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
)

// maxLeads is how many of the commonest faults follow the verdict.
const maxLeads = 5

// statusCounts counts the trials by their status, failures first.
func statusCounts(records []samples.Record) []field {
	counts := map[runfile.Status]int{}
	for _, record := range records {
		counts[record.Outcome.Status]++
	}
	var fields []field
	add := func(status runfile.Status, words string) {
		if counts[status] > 0 {
			text := phrase.Count(counts[status], "trial") + " " + words
			fields = append(fields, filter{}.with("status", string(status)).field(text))
		}
	}
	add(runfile.Fail, "failed")
	add(runfile.Error, "had an error")
	add(runfile.Pass, "passed")
	return fields
}

// lead is one fault, with the trials and the cases that have it. A tool that takes calls is one, whosever they are.
type lead struct {
	samples.Fault
	trials int
	cases  map[*runfile.Case]bool
	// broke holds the cases that a regression lost, and losers counts the trials by the tool that was wanted.
	broke  map[*runfile.Case]bool
	losers map[string]int
	// offered holds, for a name that variants may share, the definition which its first trial had.
	offered map[string]int
}

// leads lists the faults behind a regression and then the commonest, each as its words, its size, and the places
// of its definitions. It is nil where nothing failed.
func (in *Input) leads(records []samples.Record) *card {
	all := in.leadsOf(records)
	if len(all) == 0 {
		return nil
	}
	c := &card{Title: "Where to look first"}
	for _, each := range all[:min(len(all), maxLeads)] {
		row := []field{each.filter(all).field(each.words()), plain(each.size())}
		c.add(append(row, in.placeFields(each)...)...)
	}
	if more := len(all) - maxLeads; more > 0 {
		c.More = filter{}.with("status", "fail").field("… and " + phrase.Count(more, "other fault"))
	}
	return c
}

func (in *Input) leadsOf(records []samples.Record) []*lead {
	byFault := map[samples.Fault]*lead{}
	lost := in.lostCases()
	for _, record := range records {
		var met []*lead
		for _, fault := range record.Outcome.Faults {
			// What a model calls for want of the right tool says nothing about any definition.
			if followsMiss(fault) {
				continue
			}
			each := leadFor(byFault, fault)
			each.losers[fault.Want]++
			if !slices.Contains(met, each) {
				met = append(met, each)
			}
		}
		for _, each := range met {
			each.add(record)
			cell := &in.Summary.Cells[record.Column]
			if lost[in.lostCaseOf(cell.Arm, cell.ToolCount, in.Summary.Run.Label(record.Case))] {
				each.broke[record.Case] = true
			}
		}
	}
	return slices.SortedFunc(maps.Values(byFault), func(a, b *lead) int {
		return cmp.Or(len(b.broke)-len(a.broke), b.trials-a.trials,
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Want, b.Want),
			cmp.Compare(a.Got, b.Got), cmp.Compare(a.Path, b.Path))
	})
}

func (l *lead) add(record samples.Record) {
	l.trials++
	l.cases[record.Case] = true
	for _, ref := range slices.Concat(record.Outcome.Wanted, record.Outcome.Called) {
		if _, known := l.offered[ref.Name]; !known && ref.Index >= 0 {
			l.offered[ref.Name] = ref.Index
		}
	}
}

// leadFor finds the lead to which a fault belongs, or adds it.
func leadFor(byFault map[samples.Fault]*lead, fault samples.Fault) *lead {
	if runfile.FaultKind(fault.Kind) == runfile.WrongTool {
		fault.Want = ""
	}
	if byFault[fault] == nil {
		byFault[fault] = &lead{
			Fault: fault, cases: map[*runfile.Case]bool{}, broke: map[*runfile.Case]bool{},
			losers: map[string]int{}, offered: map[string]int{},
		}
	}
	return byFault[fault]
}

type lostCase struct {
	tally.Arm
	toolCount int
	label     string
}

// lostCaseOf leaves out the count, unless it is a sweep's.
func (in *Input) lostCaseOf(arm tally.Arm, toolCount int, label string) lostCase {
	if !in.Summary.Header.Sweep {
		toolCount = 0
	}
	return lostCase{arm, toolCount, label}
}

// lostCases returns those that broke in a comparison which came out worse. In any other, they may be noise.
func (in *Input) lostCases() map[lostCase]bool {
	comparisons := in.Summary.Comparisons
	if b := in.Summary.Baseline; b != nil {
		comparisons = slices.Concat(comparisons, b.Comparisons)
	}
	lost := map[lostCase]bool{}
	for _, c := range comparisons {
		if c.Outcome != compare.Worse {
			continue
		}
		for _, change := range c.Broke {
			lost[in.lostCaseOf(c.New, change.ToolCount, change.Case)] = true
		}
	}
	return lost
}

// followsMiss reports whether a fault would be a confusion, had the search found the needed tool.
func followsMiss(fault samples.Fault) bool {
	confusions := []runfile.FaultKind{runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall, runfile.ForbiddenCall}
	return fault.Tool != "" && fault.Got == "" && slices.Contains(confusions, runfile.FaultKind(fault.Kind))
}

// filter chooses the lead's trials and no other's.
func (l *lead) filter(all []*lead) filter {
	const none = "(none)"
	f := filter{}.with("fault", l.Kind)
	if l.Got != "" {
		return f.with("want", l.Want).with("got", l.Got)
	}
	tool, path := l.Tool, l.Path
	for _, other := range all {
		if other.Kind == l.Kind && other.Tool != l.Tool {
			tool = cmp.Or(tool, none)
		}
		if other.Kind == l.Kind && other.Tool == l.Tool && other.Path != l.Path {
			path = cmp.Or(path, none)
		}
	}
	return f.with("at", tool).with("path", path)
}
