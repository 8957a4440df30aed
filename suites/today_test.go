package suites_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/suites"
)

func wanting(today, matcher string) (*suites.Suite, error) {
	text := today + "\ntools: [" + weather + "]\ncases: [{prompt: hi, expect: [{weather: {city: " + matcher + "}}]}]"
	return suites.Parse("s.yaml", []byte(text), nil)
}

var _ = Describe("a suite's date", func() {
	const prompts = `
system: "It is {{weekday}}, {{ today }}. {{other}}"
cases: [{messages: [{role: developer, content: "{{today}}"}, {role: user, content: "{{today}}"}], expect: []}]`

	It("goes into system prompts where they ask", func() {
		c := Suite("today: 2031-03-01" + prompts).Cases[0]
		Expect(c.System).To(Equal("It is Saturday, 2031-03-01. {{other}}"))
		Expect(string(c.Messages[0])).To(ContainSubstring(`"2031-03-01"`))
		Expect(c.Prompt()).To(Equal("{{today}}"))
	})

	It("is not made up for a suite that has none", func() {
		suite := Suite(prompts)
		Expect(suite.Cases[0].System).To(Equal("It is {{weekday}}, {{ today }}. {{other}}"))
		Expect(suite.Warnings()).To(ContainElement(ContainSubstring("no `today:`")))
	})

	DescribeTable("is what days are counted from", func(written, want string) {
		suite := Must(wanting("today: 2031-01-31", `{$not: {$time: "`+written+`"}}`))
		Expect(match.Of(suite.Cases[0].Steps[0].Expect[0][0].Arguments).Source().At("/city/$not/$time").Text).
			To(Equal(want))
	},
		EntryDescription("%s is %s"),
		Entry(nil, "today", "2031-01-31"),
		Entry(nil, "Tomorrow", "2031-02-01"),
		Entry(nil, "yesterday 9:30", "2031-01-30T09:30"),
		Entry(nil, "tomorrow at 15:00:30+08:00", "2031-02-01T15:00:30+08:00"),
		Entry(nil, "+3 days 10:00Z", "2031-02-03T10:00Z"),
		Entry(nil, "-1 week", "2031-01-24"),
		Entry(nil, "in 1 month", "2031-02-28"),
		Entry(nil, "2 years ago", "2029-01-31"),
		Entry(nil, "2030-05-05 10:00", "2030-05-05 10:00"),
	)

	DescribeTable("decides a match", func(matcher, value string, holds bool) {
		arguments := Must(wanting("today: 2031-03-01", matcher)).Cases[0].Steps[0].Expect[0][0].Arguments
		found := Must(match.Of(arguments).Match(jsonx.Pair("city", jsonx.NewString(value)), nil))
		matched := len(found) == 0
		Expect(matched).To(Equal(holds))
	},
		EntryDescription("%s on %s: %t"),
		Entry(nil, "{$time: tomorrow}", "2031-03-02T08:00:00Z", true),
		Entry(nil, "{$time: tomorrow}", "tomorrow", false),
		Entry(nil, "{$allOf: [{$gt: today}, {$lte: +1 week}]}", "2031-03-08", true),
		Entry(nil, "{$allOf: [{$gt: today}, {$lte: +1 week}]}", "2031-03-09", false),
		Entry(nil, "{$allOf: [{$gt: today}, {$lte: +1 week}]}", "2031-03-01", false),
		Entry(nil, "tomorrow", "tomorrow", true),
	)

	DescribeTable("has its mistakes reported", func(today, matcher, want string) {
		Expect(wanting(today, matcher)).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("none set", "", "{$time: tomorrow}", "none is set"),
		Entry("no date", "today: 2031-02-30", "Rome", "s.yaml:1:8: today must be a date"),
		Entry("a day that people read two ways", "today: 2031-03-01", "{$gt: next Friday}", "+3 days"),
		Entry("no direction", "today: 2031-03-01", "{$time: 3 days}", "$time takes"),
		Entry("no such hour", "today: 2031-03-01", `{$time: "today 25:00"}`, "$time takes"),
		Entry("an empty $allOf", "", "{$allOf: []}", "checks nothing"),
	)
})
