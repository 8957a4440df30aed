package drafting

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// review asks each prompt afresh, with no sight of its label. It drops no case: a suite of only the cases that a model
// passes could not show that model's faults.
func (w *work) review(writer *engine.Experiment) {
	if len(w.Cases) == 0 {
		return
	}
	queries := make([]engine.Query, len(w.Cases))
	for i, c := range w.Cases {
		prompt := c.loaded.Prompt()
		queries[i] = engine.Query{
			Label:  "second-opinion/" + stable.Hash(prompt),
			System: w.system,
			Prompt: prompt,
			Tools:  w.catalog.offer(c.Tool, prompt),
		}
	}
	if w.Summary.Stopped == nil {
		w.Say("asking for %s", phrase.Count(len(queries), "second opinion"))
	}
	answers, stopped := writer.ConsultAll(queries)
	w.Summary.Stopped = stopped
	for i, c := range w.Cases {
		if w.isAnswered(answers[i]) {
			w.compare(c, queries[i].Tools, answers[i].Reply)
		} else {
			w.leaveUnchecked(c, "its request got no answer")
		}
	}
}

func (w *work) compare(c *Case, offered []*tool.Definition, reply *wire.Reply) {
	own := c.loaded.Steps[0]
	step := &suites.Step{Expect: own.Expect, Relax: own.Relax, MaxRounds: 1}
	verdict, err := score.Step(step, offered, []*wire.Reply{reply})
	switch {
	case reply.Truncated:
		w.leaveUnchecked(c, "the reply was cut off")
	case err != nil || verdict.Again:
		w.leaveUnchecked(c, "the reply could not be judged")
	case len(verdict.Faults) > 0:
		c.Tags = append(c.Tags, Review)
		c.Doubt = "review: the second opinion " + describeReply(reply)
		w.Summary.Disputed++
	}
}

func (w *work) leaveUnchecked(c *Case, why string) {
	c.Tags = append(c.Tags, Review, Unchecked)
	c.Doubt = "review: there is no second opinion, as " + why
	w.Summary.Unchecked++
}

func describeReply(reply *wire.Reply) string {
	var calls []string
	for _, call := range reply.Calls {
		calls = append(calls, call.Name+" "+call.Arguments)
	}
	said := strings.TrimSpace(score.Spoken(reply) + reply.Refusal)
	switch {
	case len(calls) > 0:
		return "called " + phrase.Clip(strings.Join(calls, " and "), 250)
	case said != "":
		return "made no call, and said: " + phrase.Clip(said, 200)
	}
	return "was an empty reply"
}
