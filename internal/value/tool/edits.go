package tool

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Edit is how one tool differs between two sets of definitions.
type Edit struct {
	// OldName is empty for a new tool, and Name for one that is gone.
	OldName, Name string
	// Before and After are the definitions, as [Bare] writes them.
	Before, After string
	Parameters    []Renaming
}

// Renaming is a parameter that has another name, or none where To is empty.
type Renaming struct{ From, To string }

// Edits compares two sets, which give the definitions under each name as [Bare] writes them. A tool that is gone and
// a new one are a rename if they share their description or their parameters, and no other does.
func Edits(then, now map[string][]string) []Edit {
	var edits, added, gone []Edit
	for _, name := range slices.Sorted(maps.Keys(now)) {
		i := slices.IndexFunc(now[name], func(d string) bool { return !slices.Contains(then[name], d) })
		switch {
		case len(then[name]) == 0:
			added = append(added, Edit{Name: name, After: now[name][0]})
		case i >= 0:
			edits = append(edits, Edit{OldName: name, Name: name, Before: then[name][0], After: now[name][i]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if len(now[name]) == 0 {
			gone = append(gone, Edit{OldName: name, Before: then[name][0]})
		}
	}
	for i := range gone {
		if at := successor(gone[i].Before, added); at >= 0 {
			gone[i].Name = added[at].Name
			gone[i].After = added[at].After
			added = slices.Delete(added, at, at+1)
		}
	}
	edits = slices.Concat(edits, added, gone)
	for i, edit := range edits {
		if edit.Before != "" && edit.After != "" {
			edits[i].Parameters = renamedParameters(edit.Before, edit.After)
		}
	}
	return edits
}

// successor returns the place of the one new tool that is like a definition, or -1.
func successor(before string, added []Edit) int {
	for _, path := range []string{"description", "parameters.properties"} {
		part := gjson.Get(before, path).Raw
		isAlike := func(e Edit) bool { return gjson.Get(e.After, path).Raw == part }
		first := slices.IndexFunc(added, isAlike)
		if len(part) > len("{}") && first >= 0 && !slices.ContainsFunc(added[first+1:], isAlike) {
			return first
		}
	}
	return -1
}

// renamedParameters pairs each parameter that is gone with a new one that has its schema, or else is the only new one.
func renamedParameters(before, after string) []Renaming {
	then := gjson.Get(before, "parameters.properties").Map()
	now := gjson.Get(after, "parameters.properties").Map()
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(then)), func(name string) bool { return now[name].Exists() })
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(name string) bool { return then[name].Exists() })
	var renamings []Renaming
	for _, from := range gone {
		renaming := Renaming{From: from}
		at := slices.IndexFunc(added, func(name string) bool {
			sameType := now[name].Get("type").Raw == then[from].Get("type").Raw
			return now[name].Raw == then[from].Raw || sameType && len(gone) == 1 && len(added) == 1
		})
		if at >= 0 {
			renaming.To = added[at]
			added = slices.Delete(added, at, at+1)
		}
		renamings = append(renamings, renaming)
	}
	return renamings
}

func (e Edit) String() string {
	var parts []string
	switch {
	case e.OldName == "":
		return "the tool " + e.Name + " is new"
	case e.Name == "":
		return "the tool " + e.OldName + " is removed"
	case e.Name != e.OldName:
		parts = append(parts, fmt.Sprintf("the tool %s is renamed to %s", e.OldName, e.Name))
	case len(e.Parameters) == 0:
		return "the definition of " + e.Name + " changed"
	}
	for _, p := range e.Parameters {
		if p.To == "" {
			parts = append(parts, fmt.Sprintf("the parameter %s of %s is removed", p.From, e.Name))
		} else {
			parts = append(parts, fmt.Sprintf("the parameter %s of %s is renamed to %s", p.From, e.Name, p.To))
		}
	}
	return strings.Join(parts, ", and ")
}

// Advice words the edit that a case needs if it speaks of what is renamed or gone.
func (e Edit) Advice() string {
	var parts []string
	switch e.Name {
	case "":
		return "expect another tool or `expect: []` in the place of " + e.OldName + ", or delete the case"
	case e.OldName:
	default:
		parts = append(parts, fmt.Sprintf("write %s for %s", e.Name, e.OldName))
	}
	for _, p := range e.Parameters {
		if p.To == "" {
			parts = append(parts, "delete the argument "+p.From)
		} else {
			parts = append(parts, fmt.Sprintf("write %s for the argument %s", p.To, p.From))
		}
	}
	return strings.Join(parts, ", and ")
}
