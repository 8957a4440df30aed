package diagnose

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Subject says whose answers an experiment rests on.
type Subject struct {
	Model string `json:"model"`
	// Mock is set where the built-in mock answered, and no real model.
	Mock bool `json:"mock,omitzero"`
}

func (s Subject) String() string {
	if s.Mock {
		return phrase.Printable(s.Model) + " (the mock, which is no language model)"
	}
	return phrase.Printable(s.Model)
}

// Explanations is what explain found.
type Explanations struct {
	Subject
	// Variant is empty for the definitions as the suite has them.
	Variant string         `json:"variant,omitempty"`
	Cases   []*Explanation `json:"cases"`
}

// Explain looks for the culprits of each job's case, within a budget of trials for each.
func Explain(x *engine.Experiment, budget int) *Explanations {
	found := &Explanations{Subject: Subject{Model: x.Model.Name}}
	var inquiries []*inquiry
	for _, job := range x.Jobs {
		q := newInquiry(x.Try, job, budget)
		q.Suite = job.Suite.Name
		inquiries = append(inquiries, q)
		found.Cases = append(found.Cases, q.Explanation)
		if job.Variant != runfile.BaseVariant {
			found.Variant = job.Variant
		}
	}
	// A prompt cache serves requests with the same tools while they follow each other. So the whole lists go first,
	// and then no more cases take turns than there are workers.
	for _, stage := range []func(*inquiry){(*inquiry).screen, (*inquiry).pursue} {
		var group errgroup.Group
		group.SetLimit(x.Workers())
		for _, q := range inquiries {
			group.Go(func() error {
				stage(q)
				return nil
			})
		}
		_ = group.Wait() // each case holds its own error
	}
	found.Mock = x.Mock()
	return found
}

func (c Count) String() string { return fmt.Sprintf("%d of %d", c.Passes, c.Repeats) }

// Write words the findings. Cases that pass are only counted, and a reason for being unfinished is given once.
func (all *Explanations) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	counts := map[Outcome]int{}
	stopped := map[string]bool{}
	shown := map[string]bool{}
	trials := 0
	for _, e := range all.Cases {
		counts[e.Outcome]++
		trials += e.Trials
		if e.Outcome == Passes || e.Outcome == Unfinished && stopped[e.Reason] {
			continue
		}
		stopped[e.Reason] = e.Outcome == Unfinished
		if err := e.write(out, shown); err != nil {
			return err
		}
	}
	subject := all.Subject.String()
	if all.Variant != "" {
		subject += ", variant " + phrase.Printable(all.Variant)
	}
	fmt.Fprintf(out, "%s, %s: %d pass, %d traced to a tool, %d not traced, %d unfinished (%s)\n",
		subject, phrase.Count(len(all.Cases), "case"),
		counts[Passes], counts[Blamed], counts[NotTheTools]+counts[NoSingleTool], counts[Unfinished],
		phrase.Count(trials, "trial"))
	return out.Flush()
}

// write sets definitions side by side unless shown has them already.
func (e *Explanation) write(w io.Writer, shown map[string]bool) error {
	say := func(format string, args ...any) { fmt.Fprintln(w, phrase.Printable(fmt.Sprintf(format, args...))) }
	say("--- %s/%s: %s", e.Suite, e.Case, phrase.Clip(e.prompt, 200))
	rates := fmt.Sprintf("it passes %s with all the tools", e.Others.With)
	if e.Others.Without.Repeats > 0 {
		rates += fmt.Sprintf(", and %s with only those expected", e.Others.Without)
	}
	switch e.Outcome {
	case Unfinished:
		say("Unfinished: %s.", e.Reason)
	case NotTheTools:
		say("No other tool is shown to be the cause: %s.", rates)
		if e.Fragile {
			say("The case is fragile: it flips with the wording, or by chance.")
		}
		say("Look at the case and at its own tools: %s", e.Reason)
	case NoSingleTool:
		say("No single tool is to blame, though the others do harm: %s. Offer fewer tools.", rates)
	case Passes, Blamed:
	}
	for _, evidence := range e.Evidence {
		given := ""
		if len(evidence.AlsoRemoved) > 0 {
			given = "with " + strings.Join(evidence.AlsoRemoved, " and ") + " gone, "
		}
		say("%s is to blame: %sthe case passes %s without it, and %s with it.",
			evidence.Tool, given, evidence.Without, evidence.With)
		table := sideBySide(e.expected, evidence.definition)
		text := fmt.Sprint(table.Rows)
		if shown[text] {
			continue
		}
		shown[text] = true
		if err := table.Write(w); err != nil {
			return err
		}
	}
	say("")
	return nil
}

func sideBySide(expected []*tool.Definition, culprit *tool.Definition) *display.Table {
	const width = 48
	var wanted []string
	for _, d := range expected {
		wanted = append(wanted, describe(d, width)...)
	}
	if len(expected) == 0 {
		wanted = []string{"no call"}
	}
	columns := [2][]string{wanted, describe(culprit, width)}
	table := &display.Table{Head: []string{"expected", "to blame"}, Labels: 2}
	for i := range max(len(columns[0]), len(columns[1])) {
		var row [2]string
		for side, lines := range columns {
			if i < len(lines) {
				row[side] = lines[i]
			}
		}
		table.Add(row[:]...)
	}
	return table
}

func describe(d *tool.Definition, width int) []string {
	signature := d.Name + "(" + strings.Join(tool.SchemaOf(d).Node.Names(), ", ") + ")"
	return append(display.Wrap(signature, width), display.Wrap(phrase.Clip(d.Description, 600), width)...)
}
