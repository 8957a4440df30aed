package recall

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Without verbose, the text shows this many tools, and this many cases of each list.
const (
	shownTools = 20
	shownCases = 5
)

// page writes lines with whatever could steer a terminal spelled out.
type page struct {
	*bufio.Writer
	result  *Result
	verbose bool
}

func (p page) line(format string, args ...any) {
	fmt.Fprintln(p, phrase.Printable(fmt.Sprintf(format, args...)))
}

func (p page) limit(count, usual int) int {
	if p.verbose {
		return count
	}
	return min(count, usual)
}

// WriteText prints the rates, the misses of each tool, and the errors.
func (r *Result) WriteText(w io.Writer, verbose bool) error {
	p := page{bufio.NewWriter(w), r, verbose}
	size := phrase.Count(r.Tools, "tool")
	if r.fewestTools < r.Tools {
		size = fmt.Sprintf("%d to %s", r.fewestTools, size)
	}
	p.line("Recall of %s among %s, with 95%% intervals", phrase.Count(r.Cases-len(r.Unmeasured), "case"), size)
	p.line("")
	if err := r.table().Write(p); err != nil {
		return err
	}
	p.notes()
	for _, by := range r.options.By {
		p.misses(by)
	}
	p.errors()
	return p.Flush()
}

func (r *Result) table() *display.Table {
	table := &display.Table{Head: []string{"by", "cases", "errors"}, Labels: 1}
	for _, top := range r.options.Tops {
		table.Head = append(table.Head, fmt.Sprintf("top %d", top))
	}
	for rates := range slices.Chunk(r.Recall, len(r.options.Tops)) {
		row := []string{rates[0].By, strconv.Itoa(rates[0].N), strconv.Itoa(rates[0].Errors)}
		for _, rate := range rates {
			row = append(row, rate.String())
		}
		table.Add(row...)
	}
	return table
}

// String writes the rate and its interval in per cent.
func (r Rate) String() string {
	if r.Rate == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f%% (%.1f–%.1f)", *r.Rate*100, *r.Low*100, *r.High*100)
}

func (p page) nameOf(c CaseName) string {
	if p.result.severalSuites {
		return c.Suite + "/" + c.Case
	}
	return c.Case
}

func (p page) someCases(cases []CaseName) string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = p.nameOf(c)
	}
	return phrase.Some(names, p.limit(len(names), shownCases))
}

func (p page) notes() {
	r := p.result
	if len(r.Unmeasured) > 0 {
		p.line("")
		p.line("Not measured, as no tool has to be found: %s (%s)",
			phrase.Count(len(r.Unmeasured), "case"), p.someCases(r.Unmeasured))
	}
	if r.top() >= r.Tools {
		p.line("")
		p.line("The top %d has room for the whole catalog. To search among more tools, give --distractors.", r.top())
	}
}

func (p page) misses(by string) {
	groups := byTool(slices.DeleteFunc(slices.Clone(p.result.Missed), func(m Miss) bool { return m.By != by }))
	if len(groups) == 0 {
		return
	}
	p.line("")
	p.line("Missed by %s in its top %d: %s", by, p.result.top(), phrase.Count(len(groups), "tool"))
	shown := p.limit(len(groups), shownTools)
	for _, group := range groups[:shown] {
		p.line("")
		p.line("%s%s: %s", group[0].Tool, placeOf(group[0]), phrase.Count(len(group), "case"))
		cases := p.limit(len(group), shownCases)
		for _, m := range group[:cases] {
			p.miss(m)
		}
		if cases < len(group) {
			p.line("  … and %d more; -v shows all", len(group)-cases)
		}
	}
	if shown < len(groups) {
		p.line("")
		p.line("… and %s; -v shows all", phrase.Count(len(groups)-shown, "more tool"))
	}
}

func placeOf(m Miss) string {
	switch {
	case m.File == "":
		return ""
	case m.Line == 0:
		return " (" + m.File + ")"
	}
	return fmt.Sprintf(" (%s:%d)", m.File, m.Line)
}

func (p page) miss(m Miss) {
	rank := "not ranked"
	if m.Rank != nil {
		rank = fmt.Sprintf("rank %d", *m.Rank)
	}
	p.line("  %s, %s: %s", p.nameOf(m.CaseName), rank, phrase.Clip(strings.Join(strings.Fields(m.Query), " "), 100))
	if len(m.Before) > 0 {
		p.line("    found instead: %s", phrase.Some(m.Before, p.limit(len(m.Before), 3)))
	}
	if len(m.Lacks) > 0 {
		p.line("    words that it lacks: %s", phrase.Some(m.Lacks, p.limit(len(m.Lacks), 10)))
	}
}

// errors gives each message once, with its cases.
func (p page) errors() {
	var messages []string
	cases := map[string][]CaseName{}
	for _, e := range p.result.Errors {
		if cases[e.Message] == nil {
			messages = append(messages, e.Message)
		}
		if !slices.Contains(cases[e.Message], e.CaseName) {
			cases[e.Message] = append(cases[e.Message], e.CaseName)
		}
	}
	if len(messages) == 0 {
		return
	}
	p.line("")
	p.line("INCOMPLETE: %s, left out of the rates", phrase.Count(len(p.result.Errors), "error"))
	shown := p.limit(len(messages), shownCases)
	for _, message := range messages[:shown] {
		p.line("  %s: %s", p.someCases(cases[message]), message)
	}
	if shown < len(messages) {
		p.line("  … and %d more; -v shows all", len(messages)-shown)
	}
}
