package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// This file replays the recordings of earlier releases, which answer only the very requests that those made.
// Nothing in it may change.

// FormerRepeat is how often those releases asked a case by default.
const FormerRepeat = 3

const (
	formerGainLevel  = 0.025
	formerFailures   = 8
	formerNeighbours = 12
)

var formerForm = &tool.Definition{
	Name:        "rewrite_description",
	Description: "Give the tool its new description.",
	Parameters: []byte(`{"type":"object","properties":{` +
		`"description":{"type":"string","description":"The whole new description."}},"required":["description"]}`),
}

func (s *search) runAsFormerly() error {
	if err := s.askUpTo(s.repeat, s.Search, s.base); err != nil {
		return err
	}
	for round := 1; round <= s.options.Rounds && s.failures(s.best) > 0; round++ {
		rewritten, changed, err := s.rewriteAsFormerly()
		if err != nil {
			return err
		}
		if !changed {
			continue
		}
		next := s.formerSide(rewritten)
		s.drafts = append(s.drafts, next)
		if err := s.askUpTo(s.repeat, s.Search, next); err != nil {
			return err
		}
		if s.failures(next) < s.failures(s.best) {
			s.best = next
		}
	}
	return nil
}

// formerSide keeps the jobs in the base's variant, whose draws they count on from.
func (s *search) formerSide(d draft) *side {
	replacements := offer.Replacements{}
	for _, e := range d.changes() {
		replacements[e.original.Name] = e.shown
	}
	jobs := slices.Clone(s.experiment.Jobs)
	for i, job := range jobs {
		jobs[i].Offered = offer.Replacing(job.Offered, replacements)
	}
	return newSide(d, jobs)
}

func (s *search) rewriteAsFormerly() (rewritten draft, changed bool, _ error) {
	rewritten = s.best.draft
	failures, blame := s.formerFailures()
	current := rewritten.shown()
	slices.SortStableFunc(current, func(a, b *tool.Definition) int { return blame[b.Name] - blame[a.Name] })
	for _, d := range current[:min(rewritesPerRound, len(current))] {
		if blame[d.Name] == 0 {
			break
		}
		place := rewritten.place(d.Name)
		prompt := formerBrief(d, current, failures[d.Name], s.textsTried[place])
		fields, text, err := s.experiment.Consult(d.Name, prompt, formerForm)
		if err != nil {
			return nil, false, err
		}
		if fields != nil {
			text = fields.Get("description").Str()
		}
		text = strings.TrimSpace(text)
		if text != "" && text != d.Description && utf8.RuneCountInString(text) <= longestDescription {
			rewritten = rewritten.with(place, tool.Described(d, text))
			s.textsTried[place] = append(s.textsTried[place], text)
			changed = true
		}
	}
	return rewritten, changed, nil
}

// formerFailures returns, for each tool, the lines on the failures that it was expected or called in, and its blame.
func (s *search) formerFailures() (lines map[string][]string, blame map[string]int) {
	lines = map[string][]string{}
	blame = map[string]int{}
	for repeat := range s.repeat {
		for _, c := range s.Search {
			t := s.best.trials[c.ID][repeat]
			if passed(t) {
				continue
			}
			line := formerLine(c.Prompt(), t)
			for _, name := range slices.Concat(t.Expected, diagnose.CalledIn(t)) {
				blame[name]++
				if !slices.Contains(lines[name], line) && len(lines[name]) < formerFailures {
					lines[name] = append(lines[name], line)
				}
			}
		}
	}
	return lines, blame
}

func formerLine(prompt string, t *runfile.Trial) string {
	wanted := cmp.Or(strings.Join(t.Expected, ", "), "no call")
	came := cmp.Or(strings.Join(diagnose.CalledIn(t), ", "), "no call")
	line := fmt.Sprintf("- Request: %q. Right: %s. The model chose: %s.", phrase.Clip(prompt, 400), wanted, came)
	if wanted == came && len(t.Faults) > 0 {
		line += " Its mistake: " + t.Faults[0].Message
	}
	return line
}

func formerBrief(d *tool.Definition, all []*tool.Definition, failures, tried []string) string {
	var neighbours []string
	for _, other := range all {
		if other != d && len(neighbours) < formerNeighbours {
			neighbours = append(neighbours, "- "+other.Name+": "+phrase.Clip(other.Description, 200))
		}
	}
	earlier := slices.DeleteFunc(slices.Clone(tried), func(text string) bool { return text == d.Description })
	return "Rewrite the description of the tool " + d.Name +
		", so that a language model calls it when it should, and only then. " +
		"Say in one to three sentences what it does and when to use it. " +
		"Claim nothing that it cannot do, and do not quote the requests below." +
		section("The tool:", []string{string(tool.Bare(d))}) + section("Other tools:", neighbours) +
		section("What went wrong:", failures) + section("Descriptions already tried:", bullets(earlier))
}

func (s *search) judgeAsFormerly(result *Tuned) error {
	if err := s.askUpTo(s.repeat, s.HeldOut, s.base, s.best); err != nil {
		return err
	}
	s.noteHeldOut(result, s.repeat)
	all := slices.Concat(s.Search, s.HeldOut)
	result.Reason = s.theftShown(all, s.base, s.best)
	switch {
	case result.Reason != "":
	case stats.Gate(paired(all, s.repeat, s.base, s.best), harmLevel).Regression:
		result.Reason = reasonBreaks
	case stats.AtMost(result.HeldOut.P, formerGainLevel):
		result.Verdict = Better
		result.Reason = reasonBetter
	default:
		result.Reason = reasonChance
	}
	return nil
}
