package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// RewritesPerRound is the most tools that the writer is asked about in one round.
const RewritesPerRound = 5

const (
	mostFailuresShown, mostNeighboursShown = 8, 12
	// longestDescription is Azure's limit, the lowest known.
	longestDescription = 1024
)

var rewriteForm = &tool.Definition{
	Name:        "rewrite_description",
	Description: "Give the tool its new description.",
	Parameters: []byte(`{"type":"object","properties":{` +
		`"description":{"type":"string","description":"The whole new description."}},"required":["description"]}`),
}

// failure is a failed trial, as the writer is told of it.
type failure struct {
	line string
	// involved names the tools that were expected or called.
	involved []string
}

func failuresOf(a attempt) (all []failure) {
	for i, t := range a.trials {
		if t.Status == runfile.Pass {
			continue
		}
		wanted := cmp.Or(strings.Join(t.Expected, ", "), "no call")
		came := cmp.Or(strings.Join(calledIn(t), ", "), "no call")
		prompt := phrase.Clip(a.jobs[i].Prompt(), 400)
		line := fmt.Sprintf("- Request: %q. Right: %s. The model chose: %s.", prompt, wanted, came)
		if wanted == came && len(t.Faults) > 0 {
			line += " Its mistake: " + t.Faults[0].Message
		}
		all = append(all, failure{line, slices.Concat(t.Expected, calledIn(t))})
	}
	return all
}

// rewrite asks for new descriptions of the tools most at fault. It returns them over an attempt's own, and alone.
func (t *Tuning) rewrite(
	x *rounds.Experiment, a attempt, tried []*tool.Definition,
) (all, changed []*tool.Definition, err error) {
	failures := failuresOf(a)
	blame := map[string]int{}
	for _, f := range failures {
		for _, name := range f.involved {
			blame[name]++
		}
	}
	current := make([]*tool.Definition, len(t.own))
	for i, d := range t.own {
		current[i] = cmp.Or(tool.Find(a.rewrites, d.Name), d)
	}
	slices.SortStableFunc(current, func(x, y *tool.Definition) int { return blame[y.Name] - blame[x.Name] })
	for _, d := range current[:min(RewritesPerRound, len(current))] {
		if blame[d.Name] == 0 {
			break
		}
		fields, text, err := x.Consult(d.Name, brief(d, current, failures, tried), rewriteForm)
		if err != nil {
			return nil, nil, err
		}
		if fields != nil {
			text = fields.Get("description").Str()
		}
		text = strings.TrimSpace(text)
		if text != "" && text != d.Description && utf8.RuneCountInString(text) <= longestDescription {
			changed = append(changed, tool.Described(d, text))
		}
	}
	for _, d := range t.own {
		latest := cmp.Or(tool.Find(changed, d.Name), tool.Find(a.rewrites, d.Name))
		if latest != nil && !tool.Same(latest, d) {
			all = append(all, latest)
		}
	}
	return all, changed, nil
}

func brief(d *tool.Definition, all []*tool.Definition, failures []failure, tried []*tool.Definition) string {
	var neighbours, mistakes, earlier []string
	for _, other := range all {
		if other != d && len(neighbours) < mostNeighboursShown {
			neighbours = append(neighbours, "- "+other.Name+": "+phrase.Clip(other.Description, 200))
		}
	}
	for _, f := range failures {
		news := slices.Contains(f.involved, d.Name) && !slices.Contains(mistakes, f.line)
		if news && len(mistakes) < mostFailuresShown {
			mistakes = append(mistakes, f.line)
		}
	}
	for _, other := range tried {
		if other.Name == d.Name && other.Description != d.Description {
			earlier = append(earlier, "- "+other.Description)
		}
	}
	section := func(heading string, lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return "\n\n" + heading + "\n" + strings.Join(lines, "\n")
	}
	return "Rewrite the description of the tool " + d.Name +
		", so that a language model calls it when it should, and only then. " +
		"Say in one to three sentences what it does and when to use it. " +
		"Claim nothing that it cannot do, and do not quote the requests below." +
		section("The tool:", []string{string(tool.Bare(d))}) + section("Other tools:", neighbours) +
		section("What went wrong:", mistakes) + section("Descriptions already tried:", earlier)
}
