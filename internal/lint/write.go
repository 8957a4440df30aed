package lint

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Writer returns the function that writes results as text, markdown, json or sarif. The first two group findings
// that repeat, and list all of their places only if verbose.
func Writer(format string, verbose bool) (func(*Result, io.Writer) error, error) {
	switch strings.ToLower(format) {
	case "text":
		return func(r *Result, w io.Writer) error { return r.writeText(w, verbose) }, nil
	case "markdown":
		return func(r *Result, w io.Writer) error { return r.writeMarkdown(w, verbose) }, nil
	case "json":
		return func(r *Result, w io.Writer) error { return jsonx.Print(w, r) }, nil
	case "sarif":
		return (*Result).writeSARIF, nil
	}
	return nil, fmt.Errorf("--format takes text, markdown, json or sarif here, not %q", format)
}

func (r *Result) writeText(w io.Writer, verbose bool) error {
	out := bufio.NewWriter(w)
	groups := grouped(r.Findings)
	for i, g := range groups {
		fmt.Fprintln(out, phrase.Printable(g.heading()))
		for _, line := range detailsAt(groups, i, verbose) {
			fmt.Fprintln(out, "    "+phrase.Printable(line))
		}
	}
	if table := r.clientTable(); table != "" {
		fmt.Fprint(out, "\n"+table+"\n")
	}
	for _, line := range r.remarks(groups, verbose) {
		fmt.Fprintln(out, phrase.Printable(line))
	}
	fmt.Fprintln(out, r.totals())
	return out.Flush()
}

func (r *Result) writeMarkdown(w io.Writer, verbose bool) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "### Lint: %s\n\n", r.totals())
	groups := grouped(r.Findings)
	for i, g := range groups {
		fmt.Fprintln(out, "- "+display.Paragraph(g.heading()))
		for _, line := range detailsAt(groups, i, verbose) {
			fmt.Fprintln(out, "  - "+display.Paragraph(line))
		}
	}
	if table := r.clientTable(); table != "" {
		fmt.Fprint(out, "\n"+display.Fenced("text", table))
	}
	for _, line := range r.remarks(groups, verbose) {
		fmt.Fprintln(out, "\n"+display.Paragraph(line))
	}
	return out.Flush()
}

// detailsAt does not spell out again a fix that the group before has for the same rule.
func detailsAt(groups []group, index int, verbose bool) []string {
	lines := groups[index].details(verbose)
	if index == 0 || groups[index-1][0].Rule != groups[index][0].Rule {
		return lines
	}
	before := groups[index-1].details(false)
	if last := len(lines) - 1; lines[last] == before[len(before)-1] {
		lines[last] = "fix: as above"
	}
	return lines
}

// remarks says what was left out, and what the definitions cost.
func (r *Result) remarks(groups []group, verbose bool) []string {
	var lines []string
	for _, client := range r.Clients {
		lines = append(lines, client.summary())
	}
	left := 0
	for _, g := range groups {
		left += len(g) - len(g.shown(verbose))
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("--verbose lists the %s left out here.", phrase.Count(left, "place")))
	}
	if len(r.Tools) == 0 {
		return lines
	}
	tokens := 0
	var largest []string
	largestFirst := func(a, b Size) int { return cmp.Compare(b.Tokens, a.Tokens) }
	for _, size := range slices.SortedStableFunc(slices.Values(r.Tools), largestFirst) {
		tokens += size.Tokens
		largest = append(largest, fmt.Sprintf("%s %d", size.Tool, size.Tokens))
	}
	tools := phrase.Count(len(r.Tools), "tool")
	return append(lines, fmt.Sprintf("%s, about %d tokens: %s", tools, tokens, phrase.Some(largest, 5)))
}

// totals counts every place.
func (r *Result) totals() string {
	counts := map[Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	return fmt.Sprintf("%s, %s, %d info",
		phrase.Count(counts[Error], "error"), phrase.Count(counts[Warning], "warning"), counts[Info])
}
