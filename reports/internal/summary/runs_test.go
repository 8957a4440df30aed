package summary_test

import (
	"cmp"
	"fmt"
	"slices"

	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// asked is a case and how it went, with a letter for each repeat: Pass, Fail, Error, or too Large.
type asked struct {
	id, went string
	// prompt defaults to the id. expects stands for the expectations.
	prompt, expects, tag string
	// tools is the count in a sweep.
	tools int
}

// cases makes a case for each outcome, with the ids 0, 1 and so on.
func cases(outcomes ...string) []asked {
	var all []asked
	for i, went := range outcomes {
		all = append(all, asked{id: fmt.Sprint(i), went: went})
	}
	return all
}

// mostly makes n cases that pass once, but for the first few.
func mostly(n, failing int) []asked {
	return cases(slices.Concat(slices.Repeat([]string{"F"}, failing), slices.Repeat([]string{"P"}, n-failing))...)
}

// at puts cases at one count of a sweep.
func at(tools int, all []asked) []asked {
	for i := range all {
		all[i].tools = tools
	}
	return all
}

func runOf(all []asked, floors ...runfile.Floor) *summary.Run {
	lines := []runfile.Line{&runfile.Header{
		Spec:   runfile.Spec{Sweep: all[0].tools > 0},
		Models: []runfile.Model{{Name: "m"}},
		Suites: []runfile.Suite{{Name: "s", Require: floors}},
	}}
	for i, c := range all {
		prompt := cmp.Or(c.prompt, c.id)
		lines = append(lines, &runfile.Case{
			Index: i, Suite: "s", ID: c.id, Prompt: prompt, Hash: prompt + c.expects, Tags: []string{c.tag},
		})
		for repeat := range c.went {
			lines = append(lines, c.trial(repeat))
		}
	}
	run := new(summary.Run)
	for _, line := range append(lines, &runfile.End{}) {
		Expect(run.Add(line)).To(Succeed())
	}
	return run
}

func (c asked) trial(repeat int) *runfile.Trial {
	t := &runfile.Trial{Suite: "s", Case: c.id, Model: "m", ToolCount: max(c.tools, 1), Repeat: repeat}
	switch c.went[repeat] {
	case 'P':
		t.Status = runfile.Pass
		t.Selection = new(true)
	case 'F':
		t.Status = runfile.Fail
		t.Selection = new(false)
	case 'E':
		t.Status = runfile.Error
		t.Error = &runfile.Problem{Kind: "timeout"}
	case 'L':
		t.Status = runfile.Error
		t.Error = &runfile.Problem{Kind: "too_large"}
	}
	return t
}

func summarize(run *summary.Run, options gate.Options) *summary.Summary {
	judged, err := run.Summarize(options)
	Expect(err).NotTo(HaveOccurred())
	return judged
}

func against(before, after []asked) *summary.Summary {
	return summarize(runOf(after), gate.Options{Baseline: &runOf(before).Run})
}
