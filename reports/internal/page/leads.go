package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxLeads is how many of the commonest faults follow the verdict.
const maxLeads = 6

// tally counts the trials by their status, failures first.
func tally(records []analysis.Record) []field {
	counts := map[runfile.Status]int{}
	for _, record := range records {
		counts[record.Gist.Status]++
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

// lead is one fault, with the trials and the cases that have it.
type lead struct {
	analysis.Slip
	trials int
	cases  map[*runfile.Case]bool
}

// leads lists the commonest faults, each as its words, the definition to read first, and its size.
// It is nil where nothing failed.
func (in *Input) leads(records []analysis.Record) *card {
	all := leadsOf(records)
	if len(all) == 0 {
		return nil
	}
	c := &card{Title: "Where to look first"}
	for _, each := range all[:min(len(all), maxLeads)] {
		trials := each.filter(all)
		size := phrase.Count(each.trials, "trial") + " of " + phrase.Count(len(each.cases), "case")
		c.add(trials.field(each.words()), in.placeField(each.suspect()), plain(size))
	}
	if more := len(all) - maxLeads; more > 0 {
		c.More = filter{}.with("status", "fail").field("… and " + phrase.Count(more, "rarer fault"))
	}
	return c
}

func leadsOf(records []analysis.Record) []*lead {
	bySlip := map[analysis.Slip]*lead{}
	for _, record := range records {
		for _, slip := range record.Gist.Slips {
			if bySlip[slip] == nil {
				bySlip[slip] = &lead{Slip: slip, cases: map[*runfile.Case]bool{}}
			}
			bySlip[slip].trials++
			bySlip[slip].cases[record.Case] = true
		}
	}
	// What a model calls for want of the right tool says nothing about any definition.
	maps.DeleteFunc(bySlip, func(slip analysis.Slip, _ *lead) bool { return followsMiss(slip) })
	return slices.SortedFunc(maps.Values(bySlip), func(a, b *lead) int {
		return cmp.Or(b.trials-a.trials, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Tool, b.Tool),
			cmp.Compare(a.Want, b.Want), cmp.Compare(a.Path, b.Path))
	})
}

// followsMiss reports whether a fault would be a confusion, had the search found the needed tool.
func followsMiss(slip analysis.Slip) bool {
	confusions := []runfile.FaultKind{runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall, runfile.ForbiddenCall}
	return slip.Tool != "" && slip.Got == "" && slices.Contains(confusions, runfile.FaultKind(slip.Kind))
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

func (l *lead) words() string {
	switch kind := runfile.FaultKind(l.Kind); {
	case l.Tool == "" && l.Path == "":
		return l.Kind
	case kind == runfile.WrongTool:
		return fmt.Sprintf("%s took the calls of %s", l.Got, l.Want)
	case kind == runfile.MissingCall:
		return l.Tool + " was not called"
	case kind == runfile.NotRetrieved:
		return "the search missed " + l.Tool
	case kind == runfile.ExtraCall && l.Want == analysis.NoCall:
		return l.Tool + " was called where no call was wanted"
	case kind == runfile.ExtraCall:
		return l.Tool + " was called beside the wanted calls"
	case l.Tool != "" && l.Path != "":
		return fmt.Sprintf("%s in %s %s", l.Kind, l.Tool, l.Path)
	}
	return fmt.Sprintf("%s in %s", l.Kind, l.Tool+l.Path)
}

// suspect is the tool whose definition to read first. Of two that are confused, the wanted one is surely the user's.
func (l *lead) suspect() string {
	if runfile.FaultKind(l.Kind) == runfile.WrongTool {
		return l.Want
	}
	return l.Tool
}

// placeField leads to a tool's page, and names its place where it has just one.
func (in *Input) placeField(name string) field {
	var places []string
	for _, t := range in.Summary.Tools() {
		if t.Name == name {
			places = append(places, placeOf(t))
		}
	}
	each := toolField(name)
	switch {
	case len(places) == 0:
		return field{}
	case len(places) > 1:
		each.Text = phrase.Count(len(places), "definition") + " of " + name
	case places[0] != "":
		each.Text = places[0]
	}
	return each
}
