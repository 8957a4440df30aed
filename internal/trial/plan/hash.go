package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// CaseHash stands for a case's messages, expectations and scripted results,
// whatever order their keys are written in. Stored baselines depend on it.
func CaseHash(c *suites.Case) string {
	var parts []string
	for _, message := range c.Messages {
		v, _ := jsonx.Parse(message)
		// The system prompt is under test, wherever it is written.
		if role := v.Get("role").Str(); role != "system" && role != "developer" {
			parts = append(parts, canonical(v))
		}
	}
	for _, step := range c.Steps {
		parts = append(parts, stepParts(step)...)
	}
	return stable.Hash(parts...)
}

func stepParts(step *suites.Step) []string {
	var alternatives []string
	for _, calls := range step.Expect {
		texts := []string{"calls"}
		for _, expected := range calls {
			texts = append(texts, expected.Tool+canonical(match.Of(expected.Arguments).Source()))
		}
		alternative := sorted(texts)
		if step.Ordered {
			alternative = "ordered\x00" + strings.Join(texts, "\x00")
		}
		alternatives = append(alternatives, alternative)
	}
	parts := []string{
		step.User, sorted(alternatives), sorted(step.Forbid), sorted(step.Ignore),
		strconv.FormatBool(step.Serial), strconv.FormatBool(step.AnyCall),
		canonical(match.Of(step.Reply).Source()), canonical(match.Of(step.Output).Source()),
	}
	if len(step.Relax) > 0 {
		parts = append(parts, "relax", sorted(step.Relax))
	}
	for _, banned := range step.ForbidCalls {
		parts = append(parts, "forbid", banned.Tool, canonical(match.Of(banned.Arguments).Source()))
	}
	for _, ignored := range step.IgnoreCalls {
		parts = append(parts, "ignore", ignored.Tool, canonical(match.Of(ignored.Arguments).Source()))
	}
	if step.Logged != nil {
		parts = append(parts, "logged", step.Logged.Text, fmt.Sprint(step.Logged.Calls), fmt.Sprint(step.Allow))
	}
	byTool := func(a, b suites.Result) int { return strings.Compare(a.Tool, b.Tool) }
	for _, result := range slices.SortedStableFunc(slices.Values(step.Results), byTool) {
		parts = append(parts, result.Tool, canonical(match.Of(result.When).Source()), result.Content)
	}
	return parts
}

func sorted(texts []string) string { return strings.Join(slices.Sorted(slices.Values(texts)), "\x00") }

func canonical(v *jsonx.Value) string {
	if v == nil {
		return ""
	}
	return v.Sorted().String()
}

// settingsHash stands for what a case's steps add to their requests.
func settingsHash(c *suites.Case) string {
	var parts []string
	for _, step := range c.Steps {
		parallel, _ := jsonx.Marshal(step.ParallelToolCalls)
		parts = append(parts, step.ToolChoice, string(parallel))
		if step.ResponseSchema != nil {
			parts = append(parts, string(tool.Bare(step.ResponseSchema)))
		}
	}
	return stable.Hash(parts...)
}

// mediaHash stands for the parts of a case's messages that are not text, or is empty.
func mediaHash(c *suites.Case) string {
	var parts []string
	for _, message := range c.Messages {
		v, _ := jsonx.Parse(message)
		for _, part := range v.Get("content").List() {
			if part.Get("text") == nil {
				parts = append(parts, canonical(part))
			}
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return stable.Hash(parts...)
}

// fingerprint stands for the plan, and is the same in all its shards.
func (p *Plan) fingerprint(h *runfile.Header) string {
	models, _ := jsonx.Marshal(h.Models)
	// A shard may be gated otherwise than the others.
	spec := h.Spec
	spec.Margin = 0
	// The cases that were selected follow, however they were named.
	spec.Cases = nil
	spec.Tags = nil
	settings, _ := jsonx.Marshal(spec)
	parts := []string{string(models), string(settings), fmt.Sprint(h.Variants)}
	for _, suite := range h.Suites {
		parts = append(parts, suite.Name, fmt.Sprint(suite.Require))
	}
	for _, c := range p.Selected {
		if p.RunsProgram() && c != p.Selected[0] {
			// A shard has not seen what the program sends for the cases of the others.
			parts = append(parts, c.ID, c.hash, strings.Join(c.Tags, " "), c.Accepted)
			continue
		}
		parts = append(parts, c.ID, c.hash, c.System, strings.Join(c.Tags, " "))
		if c.Sent != nil {
			parts = append(parts, string(c.Sent.Request))
		}
		parts = append(parts, strings.Join(tool.Names(c.Needs), " "), strings.Join(c.Exclude, " "))
		if c.Accepted != "" {
			parts = append(parts, "accepted", c.Accepted)
		}
		for _, step := range c.Steps {
			parts = append(parts, step.ToolChoice, strconv.Itoa(step.MaxRounds))
			if step.ParallelToolCalls != nil {
				parts = append(parts, strconv.FormatBool(*step.ParallelToolCalls))
			}
			if step.ResponseSchema != nil {
				parts = append(parts, string(tool.Bare(step.ResponseSchema)))
			}
		}
	}
	for _, variant := range p.Variants {
		if variant.Design != nil {
			parts = append(parts, string(variant.Design.JSON()))
		}
	}
	for _, how := range p.Retrievals() {
		parts = append(parts, fmt.Sprint(*how))
	}
	entries := p.catalog.entries
	if p.catalog.shard.Of > 1 {
		entries = entries[:p.catalog.shared]
	}
	for _, e := range entries {
		parts = append(parts, string(tool.Bare(e.Definition)))
	}
	return stable.Hash(parts...)
}
