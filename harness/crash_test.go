package harness_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/crash"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = It("ends a panic as one error, and keeps the replies that were paid for", func(ctx SpecContext) {
	server := Serve(InTurn(Says("Hello.")))
	record := Temp("answers.jsonl")
	options := &harness.Options{Models: []harness.Model{{Name: "m", BaseURL: server.URL}}, Record: record}
	err := crash.Catch(func() error {
		plan := Must(harness.NewPlan(options, sameTools(10)))
		defer plan.Close()
		_, err := plan.Run(ctx, func(line runfile.Line) error {
			if _, isTrial := line.(*runfile.Trial); isTrial {
				panic("planted")
			}
			return nil
		})
		return err
	})
	Expect(err).To(MatchError(MatchRegexp(`^[^\n]*a bug in tooltrial[^\n]*planted \(at crash_test.go:\d+\)$`)))
	Expect(server.Requests()).NotTo(BeEmpty())
	Expect(strings.Count(Read(record), "Hello.")).To(Equal(len(server.Requests())))
})
