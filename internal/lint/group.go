package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// keywordRules name a schema's keyword in their messages. Each keyword is its own edit, so it is its own group.
var keywordRules = []string{"strict-keyword", "strict-disputed", "azure-strict", "anthropic-strict", "gemini-keyword"}

// How many of a group's places are listed without --verbose. An error has to be mended in every one.
const (
	shownErrors = 10
	shownOthers = 3
)

// group is findings that say the same thing of different places.
type group []Finding

// grouped puts the most severe first, a rule's groups together, and the largest of those first.
func grouped(findings []Finding) []group {
	type key struct {
		rule, keyword string
		severity      Severity
	}
	var groups []group
	indexes := map[key]int{}
	for _, f := range findings {
		k := key{rule: f.Rule, severity: f.Severity}
		if slices.Contains(keywordRules, f.Rule) {
			k.keyword = f.Message
		} else if f.Client != "" {
			k.keyword = f.Client + f.loss
		}
		if _, known := indexes[k]; !known {
			indexes[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[k]] = append(groups[indexes[k]], f)
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(
			slices.Index(severities, a[0].Severity)-slices.Index(severities, b[0].Severity),
			cmp.Compare(a[0].Rule, b[0].Rule),
			len(b)-len(a),
		)
	})
	return groups
}

func (g group) sameMessage() bool {
	return !slices.ContainsFunc(g, func(f Finding) bool { return f.Message != g[0].Message })
}

// heading says what is wrong. That of a single finding starts with its place, as a compiler's message does.
func (g group) heading() string {
	first := g[0]
	if len(g) == 1 {
		return fmt.Sprintf("%s: %s: %s [%s]", first.place(), first.Severity, first.about(first.Message), first.Rule)
	}
	what := first.Message
	if !g.sameMessage() {
		what = Rules[first.Rule].Summary
	}
	if !g.sameMessage() && first.Client != "" {
		what = first.Client + ": " + first.loss
	}
	return fmt.Sprintf("%s: %s (%s) [%s]", first.Severity, what, g.extent(), first.Rule)
}

func (g group) extent() string {
	tools := map[[2]string]bool{}
	for _, f := range g {
		if f.Tool != "" {
			tools[[2]string{f.File, f.Tool}] = true
		}
	}
	places := phrase.Count(len(g), "place")
	if len(tools) == 0 || len(tools) == len(g) {
		return places
	}
	return places + " in " + phrase.Count(len(tools), "tool")
}

// shown returns the findings whose places are listed.
func (g group) shown(verbose bool) group {
	switch {
	case verbose:
		return g
	case g[0].Severity == Error:
		return g[:min(len(g), shownErrors)]
	}
	return g[:min(len(g), shownOthers)]
}

// details lists the places under a heading, and then each way to mend those.
func (g group) details(verbose bool) []string {
	var places, fixes []string
	sameMessage := g.sameMessage()
	shown := g.shown(verbose)
	for _, f := range shown {
		own := f.Message
		if sameMessage {
			own = ""
		}
		places = append(places, strings.TrimSuffix(f.place()+": "+f.about(own), ": "))
		if !slices.Contains(fixes, "fix: "+f.Fix) {
			fixes = append(fixes, "fix: "+f.Fix)
		}
	}
	if len(g) == 1 {
		return fixes
	}
	if more := len(g) - len(shown); more > 0 {
		places = append(places, fmt.Sprintf("… and %d more", more))
	}
	return append(places, fixes...)
}

func (f Finding) place() string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
}

// about puts the tool and the path before a message. Any of them may be empty.
func (f Finding) about(message string) string {
	subject := strings.TrimSpace(f.Tool + " " + f.Path)
	if subject == "" || message == "" {
		return subject + message
	}
	return subject + ": " + message
}
