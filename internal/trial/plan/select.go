package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/gobwas/glob"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/suites"
)

// filter is one --case.
type filter struct {
	text string
	// pattern is nil for text that is no glob.
	pattern *glob.Pattern
	used    bool
}

func (f *filter) matches(suite, id string) bool {
	// An id may hold a glob's signs, so text always matches itself.
	if f.text == id {
		return true
	}
	if f.pattern == nil {
		return false
	}
	return f.pattern.Match(id) || strings.Contains(f.text, "/") && f.pattern.Match(suite+"/"+id)
}

func (p *Plan) selectCases() error {
	var filters []*filter
	for _, text := range p.Cases {
		pattern, _ := glob.Compile(text)
		filters = append(filters, &filter{text: text, pattern: pattern})
	}
	var ids, tags []string
	for _, suite := range p.suites {
		for place, c := range suite.Cases {
			ids = append(ids, c.ID)
			tags = append(tags, c.Tags...)
			named := len(filters) == 0
			for _, f := range filters {
				if f.matches(suite.Name, c.ID) || c.Conversation != "" && f.text == c.Conversation {
					f.used = true
					named = true
				}
			}
			hasTag := func(tag string) bool { return words.HasTag(c.Tags, tag) }
			if named && (len(p.Tags) == 0 || slices.ContainsFunc(p.Tags, hasTag)) {
				p.Selected = append(p.Selected, &Case{Case: c, Suite: suite, place: place})
			}
		}
	}
	// A filter that matches nothing is a slip, which would leave its cases untested.
	for _, f := range filters {
		if !f.used {
			return fmt.Errorf("no case matches %q%s", f.text, phrase.Suggest(f.text, ids))
		}
	}
	for _, tag := range p.Tags {
		if !words.HasTag(tags, tag) {
			return fmt.Errorf("no case has the tag %q%s", tag, phrase.Suggest(tag, tags))
		}
	}
	if len(p.Selected) == 0 {
		return errors.New("no case is selected")
	}
	return nil
}

func (p *Plan) inShard(c *Case) bool {
	if p.Shard.Of == 0 {
		return true
	}
	hash := xxhash.Sum64String(c.Suite.Name + "\x00" + c.ID)
	return int(hash%uint64(p.Shard.Of)) == p.Shard.Index-1
}

// Prompts returns those of the cases that a run selects and a shard has. The first selected case's comes first in every
// shard, so that the shards can be told to be of one program.
func Prompts(all []*suites.Suite, spec runfile.Spec, shard runfile.Shard) ([]string, error) {
	p, err := New(all, Settings{Spec: runfile.Spec{Cases: spec.Cases, Tags: spec.Tags}, Shard: shard})
	if err != nil {
		return nil, err
	}
	var prompts []string
	for i, c := range p.Selected {
		if i == 0 || p.inShard(c) {
			prompts = append(prompts, c.Prompt())
		}
	}
	return prompts, nil
}
