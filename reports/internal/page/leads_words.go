package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func (l *lead) words() string {
	switch kind := runfile.FaultKind(l.Kind); {
	case l.Tool == "" && l.Path == "":
		return l.Kind
	case kind == runfile.WrongTool && l.Got != "":
		return fmt.Sprintf("%s took the calls of %s", l.Got, phrase.Some(l.losersByCount(), 2))
	case kind == runfile.MissingCall:
		return l.Tool + " was not called"
	case kind == runfile.NotRetrieved:
		return "the search missed " + l.Tool
	case kind == runfile.ExtraCall && l.Want == breakdown.NoCall:
		return l.Tool + " was called where no call was wanted"
	case kind == runfile.ExtraCall:
		return l.Tool + " was called beside the wanted calls"
	case l.Tool != "" && l.Path != "":
		return fmt.Sprintf("%s in %s %s", l.Kind, l.Tool, l.Path)
	}
	return fmt.Sprintf("%s in %s", l.Kind, l.Tool+l.Path)
}

func (l *lead) losersByCount() []string {
	return slices.SortedFunc(maps.Keys(l.losers), func(a, b string) int {
		return cmp.Or(l.losers[b]-l.losers[a], cmp.Compare(a, b))
	})
}

func (l *lead) size() string {
	size := phrase.Count(l.trials, "trial") + " of " + phrase.Count(len(l.cases), "case")
	if len(l.broke) > 0 {
		size += fmt.Sprintf(", of which %d got worse", len(l.broke))
	}
	return size
}

// suspects are the tools whose definitions to read first, in the order in which the words name them.
func (l *lead) suspects() []string {
	if runfile.FaultKind(l.Kind) != runfile.WrongTool || l.Got == "" {
		return []string{l.Tool}
	}
	losers := l.losersByCount()
	return append([]string{l.Got}, losers[:min(len(losers), 2)]...)
}

// placeFields names a file once, where the definitions that follow each other share it.
func (in *Input) placeFields(l *lead) []field {
	var fields []field
	file := ""
	for _, name := range l.suspects() {
		each := in.placeField(l, name)
		if each.Text == "" {
			continue
		}
		if line, sameFile := strings.CutPrefix(each.Text, file+":"); sameFile {
			each.Text = ":" + line
		} else {
			file = each.Text[:max(strings.LastIndex(each.Text, ":"), 0)]
		}
		fields = append(fields, each)
	}
	return fields
}

// placeField leads to a tool's page, by the place of its definition or else by its name.
func (in *Input) placeField(l *lead, name string) field {
	index, wasOffered := l.offered[name]
	for _, t := range in.Summary.Run.Tools() {
		if t.Name == name && (t.Index == index || !wasOffered) {
			return field{cmp.Or(placeOf(t), name), toolField(name).Link}
		}
	}
	return field{}
}
