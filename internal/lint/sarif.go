package lint

import (
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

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
	run.Tool.Driver.Name = "tooltrial"
	run.Results = []sarifResult{}
	for _, name := range slices.Sorted(maps.Keys(Rules)) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{name, sarifText{Rules[name].Summary}})
	}
	for _, f := range r.Findings {
		text := strings.TrimPrefix(f.Tool+": "+f.Message+". Fix: "+f.Fix, ": ")
		result := sarifResult{Rule: f.Rule, Level: string(f.Severity), Message: sarifText{sarifLinks.Replace(text)}}
		if f.Severity == Info {
			result.Level = "note"
		}
		place := &result.Locations[0].Physical
		place.Artifact.URI = (&url.URL{Path: filepath.ToSlash(f.File)}).String()
		place.Region.Line = max(f.Line, 1)
		place.Region.Column = max(f.Column, 1)
		run.Results = append(run.Results, result)
	}
	return jsonx.Print(w, log)
}
