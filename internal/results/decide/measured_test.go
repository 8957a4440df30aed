package decide_test

import (
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/results/decide"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// measured is a real model's verdicts, by edit, wording and case.
type measured map[string]map[string]map[string]bool

func readMeasured() measured {
	all := measured{}
	for line := range strings.Lines(Read(Shared("noise", "verdicts.jsonl"))) {
		edit := gjson.Get(line, "edit").Str
		if all[edit] == nil {
			all[edit] = map[string]map[string]bool{}
		}
		passed := map[string]bool{}
		for id, verdict := range gjson.Get(line, "passed").Map() {
			passed[id] = verdict.Bool()
		}
		all[edit][gjson.Get(line, "variation").String()] = passed
	}
	return all
}

// wordings has the six that were measured take turns, as the rule may ask for more.
func (m measured) wordings() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m["none"])),
		func(name string) bool { return name == "as-written" })
}

// broken counts the cases that an edit lost as written, and that the rule finds to have broken.
func (m measured) broken(edit string) int {
	wordings := m.wordings()
	sides := [...]string{decide.Base: "none", decide.New: edit}
	count := 0
	for id, passed := range m["none"]["as-written"] {
		if !passed || m[edit]["as-written"][id] {
			continue
		}
		var c decide.Case
		finding, asks := decide.Rule{Alpha: 0.05 / 50}.Examine(c)
		for len(asks) > 0 {
			for _, ask := range asks {
				wording := "as-written"
				if ask.Variation > 0 {
					wording = wordings[(ask.Variation-1)%len(wordings)]
				}
				c.Add(ask, m[sides[ask.Side]][wording][id])
			}
			finding, asks = decide.Rule{Alpha: 0.05 / 50}.Examine(c)
		}
		if finding == decide.Broke {
			count++
		}
	}
	return count
}

var _ = It("tells a real model's harmless edits from those that it followed", func() {
	m := readMeasured()
	var failing []string
	for edit := range m {
		if m.broken(edit) > 0 {
			failing = append(failing, edit)
		}
	}
	Expect(failing).To(ConsistOf("sort-by-name", "wrong-values", "greedy-tool"))
})
