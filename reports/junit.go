package reports

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

type junitDocument struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int              `xml:"skipped,attr"`
	Head    *junitProperties `xml:"properties"`
	Cases   []junitCase      `xml:"testcase"`
}

type junitProperties struct {
	All []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitSkip    `xml:"skipped"`
}

type junitSkip struct {
	Message string `xml:"message,attr,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// junit writes a test case for each case in each cell, and one more where the run is partial or undecided,
// or a gate failed.
func (r *Report) junit(w *bufio.Writer) error {
	root := junitDocument{Name: "tooltrial"}
	definitions := r.summary.Definitions()
	for row := range r.summary.Rows() {
		root.add(r.junitCase(row, definitions))
	}
	undecided := r.Verdict.Status == Incomplete && r.Decision != ""
	if r.Verdict.Partial || r.Verdict.GateFailed || undecided {
		root.add(junitVerdict(r.Verdict))
	}
	if len(root.Suites) > 0 {
		root.Suites[0].Head = r.junitHead()
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	err := encoder.Encode(root)
	fmt.Fprintln(w)
	return err
}

// junitHead holds the answer, the edits and the leading findings.
func (r *Report) junitHead() *junitProperties {
	head := new(junitProperties)
	add := func(name, value string) { head.All = append(head.All, junitProperty{name, phrase.Printable(value)}) }
	add("answer", r.document().Lead())
	for i, edit := range r.edits().Lines {
		add(fmt.Sprintf("edit.%d", i+1), edit)
	}
	for i, f := range r.leading() {
		add(fmt.Sprintf("finding.%d", i+1), named(f))
	}
	add("verdict", strings.Join(r.Verdict.Reasons, "; "))
	return head
}

// add puts a case in the last suite, or in a new one where its class differs.
func (d *junitDocument) add(c junitCase) {
	if len(d.Suites) == 0 || d.Suites[len(d.Suites)-1].Name != c.Class {
		d.Suites = append(d.Suites, &junitSuite{Name: c.Class})
	}
	suite := d.Suites[len(d.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	if c.Skipped != nil {
		suite.Skipped++
	}
	suite.count(c)
	d.count(c)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}

func (r *Report) junitCase(row summary.Row, definitions summary.Definitions) junitCase {
	name := row.Case.ID
	if len(r.summary.Cells) > 1 {
		name += fmt.Sprintf(" [%s, %s tools]", row.Cell.Arm, r.summary.CountName(row.Cell))
	}
	c := junitCase{
		Name:  phrase.Printable(name),
		Class: phrase.Printable(row.Case.Suite),
		File:  filepath.ToSlash(row.Case.File),
		Time:  "0",
	}
	if row.Sample != nil {
		c.Time = fmt.Sprintf("%.3f", row.Sample.LatencyMS/1000)
	}
	if row.Status() == runfile.Pass {
		return c
	}
	problem := &junitProblem{Message: phrase.Printable(row.Reason.Message), Type: row.Reason.Kind}
	problem.Text = r.story(row, definitions)
	switch {
	case row.Status() == runfile.Fail && r.isNoRegression(row):
		c.Skipped = &junitSkip{Message: "fails, but is no regression: " + problem.Message}
	case row.Status() == runfile.Fail:
		c.Failure = problem
	case row.Cell.Refused:
		c.Skipped = new(junitSkip)
	default:
		c.Error = problem
	}
	return c
}

// isNoRegression reports whether the rounds against a baseline found a failing row to be nothing new.
func (r *Report) isNoRegression(row summary.Row) bool {
	gated := r.Decision != "" && r.summary.Baseline != nil
	return gated && (row.NoWorse || r.Verdict.Status == Passed)
}

func junitVerdict(v Verdict) junitCase {
	problem := &junitProblem{
		Message: phrase.Printable(v.Reasons[0]),
		Type:    v.Status,
		Text:    phrase.PrintableLines(strings.Join(v.Reasons, "\n")),
	}
	c := junitCase{Name: "verdict", Class: "tooltrial gates", Time: "0"}
	if v.Partial || !v.GateFailed {
		c.Error = problem
	} else {
		c.Failure = problem
	}
	return c
}
