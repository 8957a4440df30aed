package plan

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Variant is another way to offer the suites' tools: by a design, or else with Tools in the place of their namesakes.
type Variant struct {
	Name   string
	Tools  []*tool.Definition
	Design *suites.Design
}

// arm is the base or a variant, ready to make jobs.
type arm struct {
	name         string
	replacements offer.Replacements
	// instructing holds the replacements, where they bring a server's instructions.
	instructing []*tool.Definition
	// translations is nil without a design.
	translations map[*suites.Suite]*suites.Translation
}

// prepareArms checks every variant, also those that Only leaves out, so that their tools have the same numbers.
func (p *Plan) prepareArms() error {
	p.arms = []arm{{name: runfile.BaseVariant}}
	names := []string{runfile.BaseVariant}
	for _, variant := range p.Variants {
		next, err := p.armOf(variant)
		if err != nil {
			return err
		}
		p.arms = append(p.arms, next)
		names = append(names, variant.Name)
	}
	for _, name := range p.Only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no variant is named %q%s", name, phrase.Suggest(name, names))
		}
	}
	p.arms = slices.DeleteFunc(p.arms, func(a arm) bool { return !p.Runs(a.name) })
	return nil
}

// Runs reports whether the variant of this name is among those that are run.
func (s *Settings) Runs(variant string) bool {
	return len(s.Only) == 0 || slices.Contains(s.Only, variant)
}

func (p *Plan) armOf(variant Variant) (arm, error) {
	if variant.Design == nil {
		replacements, err := p.replacementsOf(variant)
		a := arm{name: variant.Name, replacements: replacements}
		if tool.Instructions(variant.Tools) != "" {
			a.instructing = variant.Tools
		}
		return a, err
	}
	if p.Retracing {
		variant.Design = variant.Design.Partial()
	}
	translations, err := variant.Design.Translate(p.suites...)
	if err != nil {
		return arm{}, err
	}
	a := arm{name: variant.Name, translations: map[*suites.Suite]*suites.Translation{}}
	for i, translation := range translations {
		a.translations[p.suites[i]] = translation
		for _, d := range translation.Changed() {
			p.catalog.add(d, variant.Name)
		}
		for _, c := range translation.Suite.Cases {
			p.catalog.include(c.Needs)
		}
		for _, warning := range translation.Suite.Warnings() {
			if !slices.Contains(p.suites[i].Warnings(), warning) && !slices.Contains(p.Warnings, warning) {
				p.Warnings = append(p.Warnings, warning)
			}
		}
	}
	return a, nil
}

func (p *Plan) replacementsOf(variant Variant) (offer.Replacements, error) {
	own, known := toolNames(p.suites)
	byName := offer.Replacements{}
	for _, d := range variant.Tools {
		if !known[d.Name] && !p.Retracing {
			const format = "the variant %s defines %q, which replaces no tool%s"
			return nil, fmt.Errorf(format, variant.Name, d.Name, phrase.Suggest(d.Name, own))
		}
		if err := tool.SchemaOf(d).Check(); err != nil {
			return nil, fmt.Errorf("the variant %s: the schema of %s is invalid: %w", variant.Name, d.Name, err)
		}
		if len(p.catalog.entries) > 0 {
			byName[d.Name] = p.catalog.add(d, variant.Name)
		}
	}
	return byName, nil
}

// job returns the arm's trial of a case, given the tools that the base gets.
func (a arm) job(c *Case, base offer.List) Job {
	job := Job{Case: c, Variant: a.name, ToolCount: len(base), Retrieve: c.Suite.Retrieve}
	if version := a.versionOf(c); version != c.Case {
		job.Case = new(*c)
		job.Case.Case = version
	}
	if translation := a.translations[c.Suite]; translation != nil {
		job.Retrieve = translation.Suite.Retrieve
	}
	job.Offered = a.offered(job.Case, base)
	if job.Retrieve == nil || len(job.Retrieve.Always) == 0 {
		return job
	}
	// A sweep's draw may have left out what is always offered.
	for _, d := range a.offered(job.Case, c.listed.Tools) {
		always := slices.Contains(job.Retrieve.Always, d.Name) && !slices.Contains(job.Exclude, d.Name)
		if always && tool.Find(job.Offered, d.Name) == nil {
			job.Offered = append(slices.Clip(job.Offered), d)
		}
	}
	return job
}

// versionOf returns a case as the arm has it.
func (a arm) versionOf(c *Case) *suites.Case {
	if translation := a.translations[c.Suite]; translation != nil {
		return translation.Suite.Cases[c.place]
	}
	if a.instructing == nil {
		return c.Case
	}
	version := *c.Case
	version.System = c.Suite.SystemWith(c.Case, a.instructing)
	return &version
}

// offered returns what the arm makes of a list. c is the case as the arm has it.
func (a arm) offered(c *Case, base offer.List) offer.List {
	if translation := a.translations[c.Suite]; translation != nil {
		return translation.Offered(c.Case, base)
	}
	return offer.Replacing(base, a.replacements)
}

// Retrievals returns each way in which some trial's tools are behind a search.
func (p *Plan) Retrievals() []*suites.Retrieval {
	var all []*suites.Retrieval
	for _, suite := range p.suites {
		for _, a := range p.arms {
			how := suite.Retrieve
			if translation := a.translations[suite]; translation != nil {
				how = translation.Suite.Retrieve
			}
			if how != nil {
				all = append(all, how)
			}
		}
	}
	return all
}

// toolNames returns the names of the cases' own tools, in order, and the set of those and the distractors'.
func toolNames(all []*suites.Suite) (own []string, known map[string]bool) {
	known = map[string]bool{}
	for _, suite := range all {
		for _, c := range suite.Cases {
			for _, d := range c.Tools {
				if !known[d.Name] {
					known[d.Name] = true
					own = append(own, d.Name)
				}
			}
		}
	}
	for _, suite := range all {
		for _, d := range suite.Distractors() {
			known[d.Name] = true
		}
	}
	return own, known
}
