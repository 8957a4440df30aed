package harness_test

import (
	"fmt"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

var _ = DescribeTable("an answer made elsewhere", func(keys, answer string, want runfile.Status) {
	options := &harness.Options{Answers: []string{Write("a.jsonl", answer)}}
	Expect(run(options, oneCase(keys)).Trials[0].Status).To(Equal(want))
},
	Entry("passes", wantParis, `{"id":"c","calls":[{"name":"weather","arguments":{"city":"Paris"}}]}`, runfile.Pass),
	Entry("is checked under another provider's key", `expect: [clock]`,
		`{"id":"c","calls":[{"name":"clock","args":{"zone":1}}]}`, runfile.Fail),
	Entry("is no abstention where it failed", `expect: []`, `{"id":"c","calls":[],"error":"timeout"}`, runfile.Error),
	Entry("is no abstention where it is missing", `expect: []`, `{"id":"other","calls":[]}`, runfile.Error),
)

// casesIn returns the ids that a file answers. Planning the other cases of a large suite would take most of the time.
func casesIn(answers string) []string {
	var ids []string
	for line := range strings.Lines(Read(answers)) {
		ids = append(ids, gjson.Get(line, "id").Str)
	}
	return ids
}

var _ = Describe("the Berkeley leaderboard's files", func() {
	loaded := map[string]*suites.Suite{}

	// agreement scores the answers in each folder, and counts the verdicts that equal the leaderboard's.
	agreement := func(folder, scoring string) (differing []string, total int) {
		for _, table := range Must(filepath.Glob(filepath.Join(folder, "verdicts", "*.tsv"))) {
			want := map[string]string{}
			for line := range strings.Lines(Read(table)) {
				fields := strings.Split(line, "\t")
				want[fields[0]] = fields[1]
			}
			total += len(want)
			pattern := filepath.Join(folder, "results", strings.TrimSuffix(filepath.Base(table), ".tsv"), "*.jsonl")
			for _, answers := range Must(filepath.Glob(pattern)) {
				data := "BFCL_v4_" + strings.TrimSuffix(filepath.Base(answers), "l")
				if loaded[data] == nil {
					loaded[data] = Must(load.File(Shared("bfcl", "data", data), nil))
				}
				options := &harness.Options{Answers: []string{answers}, Scoring: scoring, Cases: casesIn(answers)}
				for _, t := range run(options, loaded[data]).Trials {
					if want[t.Case] == string(t.Status) {
						delete(want, t.Case)
					}
				}
			}
			for id := range want {
				differing = append(differing, filepath.Base(table)+" "+id)
			}
		}
		return differing, total
	}

	DescribeTable("get the leaderboard's own verdicts", func(folder string) {
		differing, total := agreement(Shared("bfcl", folder), "bfcl")
		AddReportEntry("answers", total)
		Expect(total).To(BeNumerically(">", 5000))
		Expect(differing).To(BeEmpty())
	}, Entry("for real answers", "."), Entry("for mutated answers", "mutants"))

	It("get nearly the same verdicts by our own rules", func() {
		differing, total := agreement(Shared("bfcl"), "")
		AddReportEntry("differing", fmt.Sprint(len(differing), " of ", total))
		Expect(float64(len(differing)) / float64(total)).To(BeNumerically("<=", 0.02))
	})
})
