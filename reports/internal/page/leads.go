package page

import (
	"cmp"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
)

// maxLeads is how many findings follow the verdict.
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

func (in *Input) leading() []*document.Finding { return in.Document.Leading(maxLeads) }

// leads lists the first findings, each as its title, its size, and the places of its definitions.
// It is nil where nothing failed.
func (in *Input) leads() *card {
	if len(in.Document.Findings) == 0 {
		return nil
	}
	c := &card{Title: "Where to look first"}
	for i, f := range in.leading() {
		status := runfile.Fail
		if f.IsError() {
			status = runfile.Error
		}
		trials := filter{}.with("finding", strconv.Itoa(i+1)).with("status", string(status))
		row := []field{trials.field(f.Title()), plain(f.Extent())}
		wanted := f.Wanted()
		for _, t := range append([]document.Tool{f.Tool}, wanted[:min(len(wanted), 2)]...) {
			if t.Definition != nil {
				row = append(row, field{cmp.Or(t.Place(), t.Name), toolField(t.Name).Link})
			}
		}
		if edit := f.Acceptance(); edit != "" {
			row = append(row, plain("to accept it: "+edit))
		}
		c.add(row...)
	}
	if more := len(in.Document.Findings) - len(in.leading()); more > 0 {
		c.More = plain("… and " + phrase.Count(more, "more finding"))
	}
	return c
}

func (in *Input) findingSquares() [][][2]int {
	places := map[*runfile.Case]int{}
	for i, c := range in.Summary.Cases {
		places[c] = i
	}
	all := make([][][2]int, len(in.leading()))
	for i, f := range in.leading() {
		for _, row := range f.Rows {
			all[i] = append(all[i], [2]int{places[row.Case], row.Column})
		}
	}
	return all
}
