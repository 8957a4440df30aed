package suites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// choiceWords are what tool_choice takes besides a tool's name.
var choiceWords = []string{"auto", "none", "required"}

// rename gives tools and parameters their new names all at once, so that two may swap. mapped holds the mapped tools.
func (t *translator) rename(mapped map[*change]bool) {
	var renamed []string
	for _, member := range t.design.renamed {
		if d := t.resolve(t.before, member.Key, member.Value); d != nil {
			t.renameTool(d, member)
			renamed = append(renamed, d.Name)
			continue
		}
		t.renameParameter(member, mapped)
	}
	for _, old := range renamed {
		t.checkNewName(old)
	}
	for _, d := range t.before.all() {
		t.checkNewParameters(d)
	}
}

func (t *translator) renameTool(d *Tool, member jsonx.Member) {
	c := t.changeOf(d.Name, member.Position)
	switch name := member.Value.Text; {
	case c.name == "":
		t.report(member.Position, "%s is removed or mapped, so it cannot be renamed", d.Name)
	case c.name != d.Name:
		t.report(member.Position, "%s is renamed twice", d.Name)
	case wire.HostedType(d) != "":
		t.report(member.Position, "%s is a provider's own tool, so it cannot be renamed", d.Name)
	case slices.Contains(choiceWords, name):
		t.report(member.Value.Position, "%q has a meaning of its own in tool_choice; choose another name", name)
	default:
		c.name = name
		c.at = member.Value.Position
	}
}

// renameParameter tries each dot, since the names on both sides of it may hold one too.
func (t *translator) renameParameter(member jsonx.Member, mapped map[*change]bool) {
	for i, letter := range member.Key {
		if letter != '.' {
			continue
		}
		d := t.only(t.before.meant(member.Key[:i]), member.Key[:i], member.Position)
		parameter := member.Key[i+1:]
		if d == nil || !slices.Contains(t.parametersOf(d.Name), parameter) {
			continue
		}
		t.matched[member.Value] = true
		c := t.changeOf(d.Name, member.Position)
		if c.name == "" && !mapped[c] {
			t.report(member.Position, "%s is removed with no map, so its parameters cannot be renamed", d.Name)
		}
		if strings.HasPrefix(member.Value.Text, "$") {
			t.report(member.Value.Position, "a name that starts with $ would be read as a matcher")
		}
		if c.parameters == nil {
			c.parameters = map[string]string{}
		}
		c.parameters[parameter] = member.Value.Text
		return
	}
}

// parametersOf returns the parameters of all the suite's definitions of a name.
func (t *translator) parametersOf(name string) []string {
	var names []string
	for _, d := range t.before.all() {
		if d.Name == name {
			names = append(names, tool.SchemaOf(d).Node.Names()...)
		}
	}
	return names
}

// renamable returns, as tool.parameter, the parameters that the design may have meant to rename.
func (t *translator) renamable() []string {
	var names []string
	for _, member := range t.design.renamed {
		if t.matched[member.Value] || !strings.Contains(member.Key, ".") {
			continue
		}
		for _, d := range t.before.own.list {
			for _, parameter := range tool.SchemaOf(d).Node.Names() {
				names = append(names, d.Name+"."+parameter)
			}
		}
		break
	}
	return names
}

// checkNewName reports a name that two tools would have.
func (t *translator) checkNewName(old string) {
	c := t.changes[old]
	if c.name == old || c.name == "" {
		return
	}
	const clash = "%s cannot be renamed to %q, which is also the name of %s; to make one tool of two, use map"
	for other, theirs := range t.changes {
		if other != old && theirs.name == c.name && (other != c.name || t.before.isChosen(other)) {
			t.report(c.at, clash, old, c.name, "another tool")
			return
		}
	}
	switch namesake := t.changes[c.name]; {
	case tool.Find(t.fresh, c.name) != nil:
		t.report(c.at, clash, old, c.name, "an added tool")
	case namesake != nil && namesake.name != c.name: // that one has gone, or has another name now
	case t.before.isChosen(c.name):
		t.report(c.at, clash, old, c.name, "another tool")
	case t.before.others.byName[c.name] != nil:
		t.changes[c.name] = &change{at: c.at}
	}
}

func (t *translator) checkNewParameters(d *Tool) {
	c := t.changes[d.Name]
	if c == nil || len(c.parameters) == 0 {
		return
	}
	seen := map[string]bool{}
	for _, old := range tool.SchemaOf(cmp.Or(c.added, d)).Node.Names() {
		name := cmp.Or(c.parameters[old], old)
		if seen[name] {
			t.report(t.design.placeOf("rename"), "%s would have two parameters named %q", d.Name, name)
		}
		seen[name] = true
	}
}
