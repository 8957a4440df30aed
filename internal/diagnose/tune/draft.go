package tune

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// edit is what becomes of one tool.
type edit struct {
	original *tool.Definition
	// shown is the definition as the model gets it.
	shown *tool.Definition
	// formerNames holds the suite's names of the renamed parameters, by the new ones.
	formerNames map[string]string
}

func (e edit) changed() bool { return !tool.Same(e.original, e.shown) }

// worded returns the new descriptions under the suite's names.
func (e edit) worded() *tool.Definition { return tool.Renamed(e.shown, e.original.Name, e.formerNames) }

// draft has an edit for each tool that may be rewritten, in the suite's order. Its methods return copies.
type draft []edit

func unedited(own []*tool.Definition) draft {
	d := make(draft, len(own))
	for i, definition := range own {
		d[i] = edit{original: definition, shown: definition}
	}
	return d
}

// place returns that of the tool which the model knows by this name, or -1.
func (d draft) place(name string) int {
	return slices.IndexFunc(d, func(e edit) bool { return e.shown.Name == name })
}

// suiteName returns what the suite calls the tool which the model knows by this name.
func (d draft) suiteName(name string) string {
	if place := d.place(name); place >= 0 {
		return d[place].original.Name
	}
	return name
}

// edits reports whether the draft changes the tool which the model knows by this name.
func (d draft) edits(name string) bool {
	place := d.place(name)
	return place >= 0 && d[place].changed()
}

func (d draft) changes() draft {
	return slices.DeleteFunc(slices.Clone(d), func(e edit) bool { return !e.changed() })
}

func (d draft) shown() []*tool.Definition {
	var all []*tool.Definition
	for _, e := range d {
		all = append(all, e.shown)
	}
	return all
}

func (d draft) originals() []*tool.Definition {
	var all []*tool.Definition
	for _, e := range d {
		all = append(all, e.original)
	}
	return all
}

func (d draft) with(place int, shown *tool.Definition) draft {
	d = slices.Clone(d)
	d[place].shown = shown
	return d
}

func (d draft) withParameterName(place int, parameter, name string) draft {
	old := d[place]
	d = d.with(place, tool.Renamed(old.shown, old.shown.Name, map[string]string{parameter: name}))
	names := map[string]string{name: parameter}
	maps.Copy(names, old.formerNames)
	if former, renamedBefore := names[parameter]; renamedBefore {
		names[name] = former
		delete(names, parameter)
	}
	d[place].formerNames = names
	return d
}

// renames returns the new names by the old, as a design has them.
func (d draft) renames() *jsonx.Value {
	all := jsonx.NewObject()
	for _, e := range d {
		if e.shown.Name != e.original.Name {
			all.Add(e.original.Name, jsonx.NewString(e.shown.Name))
		}
		for _, name := range slices.Sorted(maps.Keys(e.formerNames)) {
			all.Add(e.original.Name+"."+e.formerNames[name], jsonx.NewString(name))
		}
	}
	return all
}

// design returns what goes under the key design.
func (d draft) design() *jsonx.Value {
	added := jsonx.NewArray()
	for _, e := range d.changes() {
		if worded := e.worded(); !tool.Same(worded, e.original) {
			added.Items = append(added.Items, asValue(worded))
		}
	}
	design := jsonx.NewObject()
	if len(added.Items) > 0 {
		design.Add("add", added)
	}
	if renames := d.renames(); len(renames.Members) > 0 {
		design.Add("rename", renames)
	}
	return design
}

func asValue(d *tool.Definition) *jsonx.Value { return jsonx.MustParse(string(tool.Bare(d))) }
