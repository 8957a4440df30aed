package tune

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// mostParameters keeps the form short enough for a small writer.
const mostParameters = 4

// parameter is a property, at any depth, whose description may be rewritten.
type parameter struct {
	// label is its name, after those of the objects around it.
	label string
	// pointer leads to it in the schema.
	pointer string
}

// field is its name in the form.
func (p parameter) field(place int) string {
	field := "parameter_" + strings.ReplaceAll(p.label, ".", "__")
	if !validParameterName().MatchString(field) {
		return "parameter" + strconv.Itoa(place+1)
	}
	return field
}

// parametersAtFault returns those of a tool that the mistakes point at.
func parametersAtFault(d *tool.Definition, mistakes []mistake) []parameter {
	var all []parameter
	for _, m := range mistakes {
		if m.misused != d.Name {
			continue
		}
		p, found := parameterAt(d, m.path)
		sameLabel := func(other parameter) bool { return other.label == p.label }
		if found && len(all) < mostParameters && !slices.ContainsFunc(all, sameLabel) {
			all = append(all, p)
		}
	}
	return all
}

// parameterAt returns the innermost property on a path into the arguments. It follows no reference, since what that
// leads to may describe other values too.
func parameterAt(d *tool.Definition, path string) (innermost parameter, found bool) {
	root := tool.SchemaOf(d).Source()
	var names []string
	pointer := ""
	for _, token := range strings.Split(path, "/")[1:] {
		property := root.At(pointer + "/properties/" + token)
		// Strict mode refuses a description beside a reference.
		if property.Is(jsonx.Object) && (!d.Strict || property.Get("$ref") == nil) {
			pointer += "/properties/" + token
			names = append(names, token)
			innermost = parameter{label: strings.Join(names, "."), pointer: pointer}
		} else if root.At(pointer + "/items").Is(jsonx.Object) {
			pointer += "/items"
		} else {
			break
		}
	}
	return innermost, len(names) > 0
}

func (p parameter) descriptionIn(d *tool.Definition) string {
	return tool.SchemaOf(d).Source().At(p.pointer + "/description").Str()
}

// described returns a copy of d in which the parameter has this description, and nothing else differs.
func (p parameter) described(d *tool.Definition, text string) *tool.Definition {
	schema := tool.SchemaOf(d).Source().Clone()
	schema.At(p.pointer).Set("description", jsonx.NewString(text))
	copied := tool.Described(d, d.Description)
	copied.Parameters = schema.Append(nil)
	return copied
}

// bareField is its name alone, unless that is the field of the tool's own description.
func (p parameter) bareField() string {
	if p.label == descriptionField {
		return ""
	}
	return p.label
}
