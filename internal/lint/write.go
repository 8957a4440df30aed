package lint

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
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
	out, counts := bufio.NewWriter(w), map[Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
		place := f.File
		if f.Line > 0 {
			place = fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
		}
		subject := strings.TrimSpace(f.Tool + " " + f.Path)
		fmt.Fprintln(out, lexical.Printable(fmt.Sprintf("%s: %s: %s [%s]", place, f.Severity, strings.TrimPrefix(subject+": "+f.Message, ": "), f.Rule)))
		fmt.Fprintln(out, "    fix:", lexical.Printable(f.Fix))
	}
	tokens := 0
	var largest []string
	for _, size := range slices.SortedStableFunc(slices.Values(r.Tools), func(a, b Size) int { return cmp.Compare(b.Tokens, a.Tokens) }) {
		tokens, largest = tokens+size.Tokens, append(largest, fmt.Sprintf("%s %d", lexical.Printable(size.Tool), size.Tokens))
	}
	if len(r.Tools) > 0 {
		fmt.Fprintf(out, "%s, about %d tokens: %s\n", lexical.Count(len(r.Tools), "tool"), tokens, lexical.Some(largest, 5))
	}
	fmt.Fprintf(out, "%s, %s, %d info\n", lexical.Count(counts[Error], "error"), lexical.Count(counts[Warning], "warning"), counts[Info])
	return out.Flush()
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID      string    `json:"id"`
	Summary sarifText `json:"shortDescription"`
}

type sarifResult struct {
	Rule      string    `json:"ruleId"`
	Level     string    `json:"level"`
	Message   sarifText `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int32 `json:"startLine"`
				Column int32 `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

type sarifLog struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    [1]struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	} `json:"runs"`
}

// sarifLinks escapes the brackets by which a SARIF message would hold a link.
var sarifLinks = strings.NewReplacer(`[`, `\[`, `]`, `\]`)

func (r *Result) writeSARIF(w io.Writer) error {
	log := sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0"}
	run := &log.Runs[0]
	run.Tool.Driver.Name, run.Results = "tooltrial", []sarifResult{}
	for _, name := range slices.Sorted(maps.Keys(Rules)) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{name, sarifText{Rules[name].Summary}})
	}
	for _, f := range r.Findings {
		text := strings.TrimPrefix(f.Tool+": "+f.Message+". Fix: "+f.Fix, ": ")
		result := sarifResult{Rule: f.Rule, Level: strings.Replace(string(f.Severity), string(Info), "note", 1), Message: sarifText{sarifLinks.Replace(text)}}
		place := &result.Locations[0].Physical
		place.Artifact.URI = (&url.URL{Path: filepath.ToSlash(f.File)}).String()
		place.Region.Line, place.Region.Column = max(f.Line, 1), max(f.Column, 1)
		run.Results = append(run.Results, result)
	}
	return jsonx.Print(w, log)
}
