package page

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// armCards is one arm's trials, cut several ways.
type armCards struct {
	Name  string
	Heat  *heatMap
	Cards []card
}

func (in *Input) armCards() []armCards {
	var arms []armCards
	for _, b := range in.Summary.Breakdowns {
		trials := in.ofArm(b.Arm)
		cards := filled(
			missedCard(b.Missed, trials),
			in.serverCard(b.Servers, trials),
			stolenCard(b.Stolen, trials),
			faultCard(slices.Concat(b.Faults, b.Errors), trials),
			toolCard(b.Tools, trials),
			in.groupCard("By tag", "tag", b.Tags, trials),
			in.groupCard("By the needed tool's position", "position", b.Positions, trials),
			in.flakyCard(b),
		)
		arms = append(arms, armCards{b.Arm.String(), in.heatMapOf(b), cards})
	}
	return arms
}

func missedCard(tools []breakdown.MissedTool, trials filter) *card {
	c := newCard("Tools that the search missed", 1, "tool", "trials", "best rank", "worst rank", "unranked")
	missed := trials.with("fault", "not_retrieved")
	for _, t := range first(c, tools, missed.link()) {
		c.add(toolField(t.Tool), missed.with("at", t.Tool).count(t.Trials),
			unlessZero(t.BestRank), unlessZero(t.WorstRank), unlessZero(t.Unranked))
	}
	return c
}

func unlessZero(n int) field {
	if n == 0 {
		return field{}
	}
	return plain(strconv.Itoa(n))
}

func (in *Input) serverCard(servers []breakdown.ServerScore, trials filter) *card {
	c := newCard("By server", 1,
		"server", "tools", "pass", "selection", "took from others", "lost to others", "unwanted")
	if len(servers) > 0 {
		c.Lines = []field{plain(rateIntervals)}
	}
	for _, s := range first(c, servers, "") {
		wanted := trials.with("needs", s.Server)
		c.add(
			trials.with("server", s.Server).field(s.Server),
			plain(strconv.Itoa(s.Tools)),
			wanted.field(wording.Rate(s.Pass)),
			wanted.with("score", "selection").field(wording.Rate(s.Selection)),
			trials.with("taker", s.Server).count(s.Took),
			trials.with("loser", s.Server).count(s.Lost),
			trials.with("unwanted", s.Server).count(s.Unwanted),
		)
	}
	return c
}

func stolenCard(stolen []breakdown.Confusion, trials filter) *card {
	c := newCard("Which server took whose calls", 2, "wanted", "got", "times")
	for _, each := range first(c, stolen, "") {
		c.add(plain(each.Want), plain(each.Got),
			trials.with("loser", each.Want).with("taker", each.Got).count(each.Count))
	}
	return c
}

func toolCard(tools []breakdown.ToolScore, trials filter) *card {
	c := newCard("By tool", 2, "tool", "arguments most often wrong", "wanted", "called", "precision", "recall")
	for _, t := range first(c, tools, "#view=tools") {
		wanted := trials.with("wanted", t.Tool)
		called := trials.with("called", t.Tool)
		c.add(
			toolField(t.Tool),
			trials.with("arguments", t.Tool).field(wording.Counts(t.WrongArguments, 3)),
			wanted.count(t.Expected),
			called.count(t.Called),
			called.field(wording.Share(t.Precision)),
			wanted.field(wording.Share(t.Recall)),
		)
	}
	return c
}

func faultCard(kinds []breakdown.Count, trials filter) *card {
	c := newCard("By fault", 1, "fault", "trials")
	for _, kind := range first(c, kinds, "") {
		own := trials.with("fault", kind.Name)
		c.add(own.field(kind.Name), own.count(kind.Count))
	}
	return c
}

func (in *Input) groupCard(title, name string, groups []breakdown.Group, trials filter) *card {
	c := newCard(title, 1, name, "trials", "pass")
	if len(groups) > 0 {
		c.Lines = []field{plain(rateIntervals)}
	}
	for _, group := range first(c, groups, trials.link()) {
		own := trials.with(name, group.Name)
		c.add(plain(group.Name), plain(strconv.Itoa(group.Pass.N)), own.field(wording.Rate(group.Pass)))
	}
	return c
}

func (in *Input) flakyCard(b breakdown.Breakdown) *card {
	c := newCard("Flaky cases", 1, "case", "tools", "passed")
	for _, f := range first(c, b.Flaky, in.ofArm(b.Arm).with("status", "flaky").link()) {
		trials := in.ofCount(b.Arm, f.ToolCount).with("case", f.Case)
		c.add(trials.field(f.Case), plain(strconv.Itoa(f.ToolCount)), plain(fmt.Sprintf("%d/%d", f.Passes, f.Repeats)))
	}
	return c
}
