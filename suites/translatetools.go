package suites

import (
	"path"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// translateTools works out what becomes of each tool.
func (t *translator) translateTools(isNew func(*Tool) bool) {
	t.remove()
	t.add(isNew)
	moved := map[*change]bool{}
	sources := make([]*change, len(t.design.mapped))
	for i, m := range t.design.mapped {
		if from := t.resolve(t.before, m.from.Text, m.from); from != nil {
			sources[i] = t.changeOf(from.Name, m.from.Position)
			if moved[sources[i]] {
				t.report(m.from.Position, "%s is mapped twice", from.Name)
			}
			moved[sources[i]] = true
			if !slices.Contains([]string{from.Name, m.from.Text}, m.to.Text) || sources[i].added == nil {
				sources[i].name = ""
			}
		}
	}
	t.rename(moved)
	t.redefine()
	for i, m := range t.design.mapped {
		if sources[i] != nil {
			t.connect(sources[i], m)
		}
	}
	t.tellApart()
	t.Suite.Tools = t.followList(t.original.Tools)
	others := t.after.others.list
	t.Suite.drawFrom(func() []*Tool { return others })
}

// checkNewNames reports the names that the design brings in, and that the APIs refuse.
func (t *translator) checkNewNames() {
	for _, d := range t.changed {
		if len(t.before.meant(d.Name)) > 0 {
			continue
		}
		for _, breach := range rules.OpenAI(d) {
			if breach.Rule == "name" {
				t.report(t.placeOfName(d), "the tool %q: %s", d.Name, breach.Message)
			}
		}
	}
}

func (t *translator) placeOfName(d *Tool) jsonx.Position {
	for _, member := range t.design.renamed {
		if member.Value.Str() == d.Name {
			return member.Value.Position
		}
	}
	return t.design.placeOf("add")
}

// changeOf returns the change of a tool, which at first changes nothing.
func (t *translator) changeOf(name string, at jsonx.Position) *change {
	if t.changes[name] == nil {
		t.changes[name] = &change{at: at, name: name}
	}
	return t.changes[name]
}

func (t *translator) remove() {
	for _, pattern := range t.design.removed {
		if named := t.resolve(t.before, pattern.Text, pattern); named != nil {
			t.changeOf(named.Name, pattern.Position).name = ""
			continue
		}
		for _, d := range t.before.all() {
			whole, _ := path.Match(pattern.Text, d.Name) // the pattern has been checked
			bare, _ := path.Match(pattern.Text, toolname.Bare(d.Name))
			if whole || bare {
				t.matched[pattern] = true
				t.changeOf(d.Name, pattern.Position).name = ""
			}
		}
	}
}

func (t *translator) add(isNew func(*Tool) bool) {
	for _, added := range t.design.added {
		if isNew(added) {
			t.fresh = append(t.fresh, added)
		}
		if t.before.own.byName[added.Name] == nil && t.before.others.byName[added.Name] == nil {
			continue
		}
		c := t.changeOf(added.Name, t.design.placeOf("add"))
		c.name = added.Name
		c.added = added
	}
}

// redefine makes the new definitions, and lists all that the design leaves.
func (t *translator) redefine() {
	for _, d := range t.before.all() {
		c := t.changes[d.Name]
		if c == nil || c.name == "" {
			continue
		}
		after := c.redefine(d)
		c.versions = append(c.versions, version{d, after})
		if after != d {
			t.changed = appendNew(t.changed, after)
		}
	}
	for _, d := range t.fresh {
		t.changed = appendNew(t.changed, d)
	}
	own := including(t.follow(t.before.own.list), t.fresh)
	t.after = inventory{newToolbox(own), newToolbox(t.follow(t.before.others.list))}
}

// connect has the calls of a tool go where a mapping says.
func (t *translator) connect(c *change, m mapping) {
	c.at = m.to.Position
	c.constants = m.constants
	target := t.resolve(t.after, m.to.Text, m.to)
	if target == nil && t.changes[m.to.Text] == nil {
		target = tool.Find(t.design.added, m.to.Text) // it replaces a tool of another suite
	}
	if target == nil {
		known := tool.Names(t.after.all())
		t.report(m.to.Position, "with this design no tool is named %q%s", m.to.Text, phrase.Suggest(m.to.Text, known))
		c.name = m.to.Text // the cases that need it have no mistake of their own
		return
	}
	match.Of(t.compile(asExpected(m.constants))).Check(t.nodeOf(target), target.Name, t.report)
	if c.name == target.Name {
		return // it is mapped to the tool that replaces it
	}
	c.name = target.Name
	c.target = target
	c.host = t.formerName(target.Name)
	t.notice(target)
}

// formerName returns the suite's name for a tool that the design keeps, or "" if the suite has none.
func (t *translator) formerName(name string) string {
	for old, c := range t.changes {
		if c.name == name && len(c.versions) > 0 {
			return old
		}
	}
	if t.changes[name] != nil {
		return ""
	}
	return name
}

// notice lists a tool among the changed ones, unless the suite itself offers it.
func (t *translator) notice(d *Tool) {
	if t.before.own.byName[d.Name] != d && !slices.Contains(t.before.own.list, d) {
		t.changed = appendNew(t.changed, d)
	}
}

// tellApart keeps a call that is one tool's by its constants from also counting as that of a tool with fewer.
func (t *translator) tellApart() {
	for _, m := range t.design.mapped {
		from := t.before.meant(m.from.Text)
		if len(from) != 1 || len(m.constants.Members) == 0 {
			continue
		}
		narrow := t.changes[from[0].Name]
		if hosts := t.before.meant(narrow.host); len(hosts) > 0 && t.changes[narrow.host] == nil {
			host := t.changeOf(narrow.host, narrow.at)
			for _, d := range t.before.all() {
				if d.Name == narrow.host {
					host.versions = append(host.versions, version{d, d})
				}
			}
		}
		for _, c := range t.changes {
			if c.name == narrow.name && isNarrower(m.constants, c.constants) {
				c.narrower = append(c.narrower, m.constants)
			}
		}
	}
}

func isNarrower(constants, than *jsonx.Value) bool {
	differs := func(member jsonx.Member) bool { return !jsonx.Equal(member.Value, constants.Get(member.Key)) }
	return len(constants.Members) > len(than.Fields()) && !slices.ContainsFunc(than.Fields(), differs)
}

// followList returns what a run offers in the place of a list.
func (t *translator) followList(base []*Tool) []*Tool {
	if len(base) == 0 {
		return including(base, t.fresh)
	}
	id := listID{&base[0], len(base)}
	if t.lists[id] == nil {
		t.lists[id] = including(t.follow(base), t.fresh)
	}
	return t.lists[id]
}

// followNames returns the new names of the tools that are left.
func (t *translator) followNames(names []string) []string {
	var followed []string
	for _, name := range names {
		if c := t.changes[name]; c != nil {
			name = c.name
		}
		if name != "" {
			followed = appendNew(followed, name)
		}
	}
	return followed
}
