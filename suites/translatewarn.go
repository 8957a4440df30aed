package suites

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// passage is prose that the model reads.
type passage struct{ where, text string }

// warnOfOldNames says where prose still has a name that is gone. A design never edits prose: it may be a plain word.
func (t *translator) warnOfOldNames() {
	var passages []passage
	for _, old := range slices.Sorted(maps.Keys(t.changes)) {
		c := t.changes[old]
		if len(t.after.meant(old)) == 0 && t.before.own.byName[old] != nil {
			if passages == nil {
				passages = t.passages()
			}
			t.warnOfName(old, c.at, passages)
		}
		for _, v := range c.versions {
			for _, parameter := range slices.Sorted(maps.Keys(c.parameters)) {
				if !slices.Contains(tool.SchemaOf(v.after).Node.Names(), parameter) {
					t.warnOfName(parameter, c.at, []passage{described(v.after)})
				}
			}
		}
	}
}

func (t *translator) warnOfName(name string, at jsonx.Position, passages []passage) {
	// A name that is also a word counts only where it is marked as code.
	expression := "`" + regexp.QuoteMeta(name) + "[`(]"
	if strings.ContainsAny(name, "_.-") || name != strings.ToLower(name) {
		expression = `(^|\W)` + regexp.QuoteMeta(name) + `($|\W)`
	}
	mention := regexp.MustCompile(expression)
	for _, p := range passages {
		if strings.Contains(p.text, name) && mention.MatchString(p.text) {
			t.warnOnce(t.design.file, at, fmt.Sprintf("%s still says %s, which the design does not have; "+
				"text is sent as it is written", p.where, name))
			return
		}
	}
}

func (t *translator) passages() []passage {
	var all []passage
	for _, d := range t.after.own.list {
		all = append(all, described(d))
	}
	system := ""
	for _, c := range t.Suite.Cases {
		if c.System != system {
			all = append(all, passage{"the system prompt", c.System})
		}
		system = cmp.Or(c.System, system)
		for _, step := range c.Steps {
			for _, result := range step.Results {
				all = append(all, passage{"a result of " + result.Tool, result.Content})
			}
		}
	}
	return all
}

func described(d *Tool) passage {
	texts := []string{d.Description}
	schema.Walk(tool.SchemaOf(d).Source(), func(sub *jsonx.Value, _ string, _ int) {
		texts = append(texts, sub.Get("description").Str())
	})
	return passage{"a description in " + d.Name, strings.Join(texts, "\n")}
}
