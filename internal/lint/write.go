package lint

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Writer returns the function that writes results as text, json or sarif.
func Writer(format string) (func(*Result, io.Writer) error, error) {
	switch strings.ToLower(format) {
	case "text":
		return (*Result).writeText, nil
	case "json":
		return func(r *Result, w io.Writer) error { return jsonx.Print(w, r) }, nil
	case "sarif":
		return (*Result).writeSARIF, nil
	}
	return nil, fmt.Errorf("--format takes text, json or sarif here, not %q", format)
}

func (r *Result) writeText(w io.Writer) error {
	out := bufio.NewWriter(w)
	counts := map[Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
		place := f.File
		if f.Line > 0 {
			place = fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
		}
		subject := strings.TrimSpace(f.Tool + " " + f.Path)
		message := strings.TrimPrefix(subject+": "+f.Message, ": ")
		fmt.Fprintln(out, phrase.Printable(fmt.Sprintf("%s: %s: %s [%s]", place, f.Severity, message, f.Rule)))
		fmt.Fprintln(out, "    fix:", phrase.Printable(f.Fix))
	}
	tokens := 0
	var largest []string
	largestFirst := func(a, b Size) int { return cmp.Compare(b.Tokens, a.Tokens) }
	for _, size := range slices.SortedStableFunc(slices.Values(r.Tools), largestFirst) {
		tokens += size.Tokens
		largest = append(largest, fmt.Sprintf("%s %d", phrase.Printable(size.Tool), size.Tokens))
	}
	if len(r.Tools) > 0 {
		fmt.Fprintf(out, "%s, about %d tokens: %s\n",
			phrase.Count(len(r.Tools), "tool"), tokens, phrase.Some(largest, 5))
	}
	fmt.Fprintf(out, "%s, %s, %d info\n",
		phrase.Count(counts[Error], "error"), phrase.Count(counts[Warning], "warning"), counts[Info])
	return out.Flush()
}
