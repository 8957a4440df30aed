package reports

import (
	"bufio"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	text = phrase.Printable(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
		return "'" + text
	}
	return text
}

// csv writes a row for each case in each cell.
func (r *Report) csv(w *bufio.Writer) error {
	out := csv.NewWriter(w)
	// A failed write shows in Error, after the flush.
	_ = out.Write(slices.Concat([]string{"suite", "case", "model", "variant", "tool_count", "status", "trials", "errors"}, analysis.ScoreNames[:], []string{"fault", "message", "tags", "prompt", "partial"}))
	for row := range r.summary.Rows() {
		record := []string{inert(row.Case.Suite), inert(row.Case.ID), inert(row.Cell.Model), inert(row.Cell.Variant), strconv.Itoa(row.Cell.ToolCount),
			string(row.Status()), strconv.Itoa(row.Scores[0].Repeats + row.Errors), strconv.Itoa(row.Errors)}
		for _, score := range row.Scores {
			if record = append(record, ""); score.Repeats > 0 {
				record[len(record)-1] = strconv.FormatFloat(score.Rate(), 'g', 6, 64)
			}
		}
		_ = out.Write(append(record, inert(row.Reason.Kind), inert(row.Reason.Message), inert(strings.Join(row.Case.Tags, " ")),
			inert(phrase.Clip(row.Case.Prompt, 300)), strconv.FormatBool(r.Verdict.Partial)))
	}
	out.Flush()
	return out.Error()
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// junit writes a test case for each case in each cell, and one more where the run is partial or a gate failed.
func (r *Report) junit(w *bufio.Writer) error {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}{Name: "tooltrial"}
	add := func(c junitCase) {
		if n := len(document.Suites); n == 0 || document.Suites[n-1].Name != c.Class {
			document.Suites = append(document.Suites, &junitSuite{Name: c.Class})
		}
		suite := document.Suites[len(document.Suites)-1]
		suite.Cases = append(suite.Cases, c)
		if c.Skipped != nil {
			suite.Skipped++
		}
		for _, counts := range []*junitCounts{&suite.junitCounts, &document.junitCounts} {
			if counts.Tests++; c.Failure != nil {
				counts.Failures++
			} else if c.Error != nil {
				counts.Errors++
			}
		}
	}
	for row := range r.summary.Rows() {
		add(r.junitCase(row))
	}
	if v := r.Verdict; v.Partial || v.GateFailed {
		c := junitCase{Name: "verdict", Class: "tooltrial gates", Time: "0"}
		c.Failure = &junitProblem{phrase.Printable(v.Reasons[0]), v.Status, phrase.PrintableLines(strings.Join(v.Reasons, "\n"))}
		if v.Partial {
			c.Failure, c.Error = nil, c.Failure
		}
		add(c)
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	defer fmt.Fprintln(w)
	return encoder.Encode(document)
}

func (r *Report) junitCase(row analysis.Row) junitCase {
	c := junitCase{Name: row.Case.ID, Class: phrase.Printable(row.Case.Suite), File: filepath.ToSlash(row.Case.File), Time: "0"}
	if len(r.Cells) > 1 {
		c.Name += fmt.Sprintf(" [%s, %s tools]", row.Cell.Arm, strings.TrimSuffix(r.countLabel(row.Cell), "*"))
	}
	if c.Name = phrase.Printable(c.Name); row.Sample != nil {
		c.Time = fmt.Sprintf("%.3f", row.Sample.LatencyMS/1000)
	}
	if row.Status() == runfile.Pass {
		return c
	}
	switch problem := (&junitProblem{phrase.Printable(row.Reason.Message), row.Reason.Kind, r.heading(row) + "\n" + r.explain(row)}); {
	case row.Status() == runfile.Fail:
		c.Failure = problem
	case row.Cell.Refused:
		c.Skipped = &struct{}{}
	default:
		c.Error = problem
	}
	return c
}

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C", "##[", "## [")
)

// annotations writes GitHub's workflow commands. Where the gates hold, failing cases are only warnings.
func (r *Report) annotations(w *bufio.Writer) error {
	const most = 50
	level := "warning"
	if r.Verdict.Status == analysis.Failed || r.Verdict.Status == analysis.Incomplete {
		level = "error"
		fmt.Fprintf(w, "::error title=tooltrial::%s\n", commandData.Replace(phrase.PrintableLines(strings.Join(r.Verdict.Reasons, "\n"))))
	}
	shown, _ := r.failures(most)
	for _, row := range shown {
		fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", level, commandProperty.Replace(phrase.Printable(filepath.ToSlash(row.Case.File))), max(row.Case.Line, 1),
			commandProperty.Replace(phrase.Printable(row.Case.Suite+"/"+row.Case.ID)), commandData.Replace(r.heading(row)+"\n"+strings.TrimSuffix(r.explain(row), "\n")))
	}
	return nil
}
