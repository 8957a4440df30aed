package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// schemaPair walks a tool's schema beside the one that a client gave the model.
type schemaPair struct {
	*clientCheck
	d *tool.Definition
}

var (
	// silentKeywords tell a model nothing that it acts on.
	silentKeywords = []string{"$schema", "$id", "$comment", "title"}
	bounds         = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties",
	}
	choices = []string{"anyOf", "oneOf", "allOf"}
)

func (p schemaPair) compareRoot(written, given *jsonx.Value) {
	var kept []string
	for _, name := range given.Get("properties").Keys() {
		if written.Get("properties").Get(name) != nil {
			kept = append(kept, name)
		} else if !strings.Contains(string(p.d.Parameters), jsonx.Quote(name)) {
			p.habit("it adds the parameter " + name)
		}
	}
	if own := written.Get("properties").Keys(); len(own) == len(kept) && !slices.Equal(own, kept) {
		p.habit("it reorders the parameters")
	}
	if written.Get("additionalProperties") == nil && given.Get("additionalProperties").False() {
		p.habit("it adds additionalProperties: false")
	}
	p.walk("/parameters", written, given)
}

func (p schemaPair) walk(path string, written, given *jsonx.Value) {
	if !written.Is(jsonx.Object) {
		return
	}
	for _, member := range written.Members {
		p.keyword(path, member, written, given)
	}
	if written.Get("type").Str() == "array" && written.Get("items") == nil && len(given.Get("items").Fields()) > 0 {
		p.changed(path, "item type guessed", Warning, written, given.Get("items"), "give the array its items",
			"takes the array's items to be %s", given.Get("items"))
	}
}

func (p schemaPair) keyword(parent string, member jsonx.Member, whole, givenWhole *jsonx.Value) {
	key, written, given := member.Key, member.Value, givenWhole.Get(member.Key)
	path := jsonx.Child(parent, key)
	switch {
	case slices.Contains(silentKeywords, key) || strings.HasPrefix(key, "x-") || saysNothing(member):
	case key == "description":
		p.compareText(p.d, path, written.Str(), given.Str())
	case key == "properties" || key == "$defs" || key == "definitions":
		p.named(path, key, written, given)
	case given == nil:
		p.missing(path, member, whole, givenWhole)
	case slices.Contains(choices, key) && len(written.Items) == len(given.Items):
		for i, branch := range written.Items {
			p.walk(path+"/"+strconv.Itoa(i), branch, given.Items[i])
		}
	case written.Is(jsonx.Object) && given.Is(jsonx.Object) && key != "default" && key != "const":
		p.walk(path, written, given)
	case !sameMeaning(key, written, given):
		p.rewritten(path, key, written, given, givenWhole)
	}
}

// saysNothing reports whether a keyword has the value that it has when it is left out.
func saysNothing(member jsonx.Member) bool {
	isEmpty := len(member.Value.Items)+len(member.Value.Members) == 0
	return isEmpty && (member.Key == "required" || member.Key == "properties")
}

func sameMeaning(key string, written, given *jsonx.Value) bool {
	if key == "required" {
		lacks := func(name *jsonx.Value) bool {
			return !slices.ContainsFunc(given.List(), func(other *jsonx.Value) bool { return other.Text == name.Text })
		}
		return len(written.List()) == len(given.List()) && !slices.ContainsFunc(written.List(), lacks)
	}
	return jsonx.Equal(written, given)
}

// named compares the parameters of an object, or the schemas that others refer to.
func (p schemaPair) named(path, key string, written, given *jsonx.Value) {
	for _, member := range written.Fields() {
		at := jsonx.Child(path, member.Key)
		isUsed := strings.Contains(string(p.d.Parameters), "/"+key+"/"+member.Key+`"`)
		switch {
		case given.Get(member.Key) != nil:
			p.walk(at, member.Value, given.Get(member.Key))
		case key == "properties":
			p.dropped(at, "parameters dropped", Warning, member.Value,
				"make it a plain property of a plain object", "drops this parameter")
		case !isUsed:
			p.dropped(at, "unused "+key+" dropped", Info, member.Value, "remove it", "drops this unused schema")
		}
	}
}

func (p schemaPair) missing(path string, member jsonx.Member, whole, given *jsonx.Value) {
	key, written := member.Key, member.Value
	const inline = "write the schema out in the place of the $ref"
	const flatten = "make the parameters one plain object, and say in the description which go together"
	switch {
	case key == "const" && len(given.Get("enum").List()) == 1:
		p.changed(path, "const to enum", Info, written, given.Get("enum"), "nothing: it means the same",
			"writes const as an enum of one")
	case key == "$ref" && len(given.Fields()) >= len(whole.Members) && given.Get("type") != nil:
		p.changed(path, "$ref written out", Info, written, given, "nothing", "writes the $ref out")
	case key == "$ref":
		p.dropped(path, "$ref dropped", Warning, written, inline, "drops the $ref, so the model gets "+given.String())
	case slices.Contains(choices, key) && path == "/parameters/"+key && mergedInto(written, given):
		p.changed(path, "root "+key+" merged", Warning, written, given, flatten, "merges the %s into one object", key)
	case slices.Contains(choices, key) && path == "/parameters/"+key:
		p.dropped(path, "root "+key+" dropped", Warning, written, flatten, "drops the "+key+", with its parameters")
	case slices.Contains(choices, key) && given.First(choices...) != nil:
		p.changed(path, key+" respelled", Info, written, given, "nothing", "writes %s as another kind of choice", key)
	case key == "additionalProperties" && !written.Is(jsonx.Object):
		p.habit("it drops additionalProperties")
	default:
		kind := key
		if slices.Contains(bounds, key) {
			kind = "bounds"
		}
		shown := key + ": " + phrase.Clip(written.String(), 60)
		if holdsValue(given.Get("description").Str(), written.Plain()) {
			p.dropped(path, kind+" dropped", Info, written, "nothing: the description says it", "drops "+shown)
			return
		}
		p.dropped(path, kind+" dropped", Warning, written, "say it in the parameter's description too", "drops "+shown)
	}
}

// mergedInto reports whether an object has the properties of all the branches.
func mergedInto(branches, object *jsonx.Value) bool {
	lacks := func(name string) bool { return object.Get("properties").Get(name) == nil }
	loses := func(branch *jsonx.Value) bool { return slices.ContainsFunc(branch.Get("properties").Keys(), lacks) }
	return len(object.Get("properties").Fields()) > 0 && !slices.ContainsFunc(branches.List(), loses)
}

func (p schemaPair) rewritten(path, key string, written, given, givenWhole *jsonx.Value) {
	const format = "turns %s: %s into %s"
	was, is := phrase.Clip(written.String(), 60), phrase.Clip(given.String(), 60)
	switch {
	case key == "type" && givenWhole.Get("nullable").True():
		p.changed(path, "null to nullable", Info, written, given, "nothing: it means the same",
			format+", with nullable: true", key, was, is)
	case key == "enum" || key == "type":
		p.changed(path, key+" changed", Warning, written, given,
			"have the server take the values as the model now gets them, or write them as strings", format, key, was,
			is)
	default:
		p.changed(path, key+" changed", Warning, written, given, "do not rely on it: say it in a description",
			format, key, was, is)
	}
}

func (p schemaPair) dropped(path, loss string, severity Severity, written *jsonx.Value, fix, message string) {
	p.note(p.d, Finding{
		Rule: "client-dropped", Severity: severity, Path: path, loss: loss, Message: message, Fix: fix,
		Written: written.String(),
	})
}

func (p schemaPair) changed(
	path, loss string, severity Severity, written, given *jsonx.Value, fix, format string, args ...any,
) {
	p.note(p.d, Finding{
		Rule: "client-changed", Severity: severity, Path: path, loss: loss, Message: fmt.Sprintf(format, args...),
		Fix: fix, Written: written.String(), Given: given.String(),
	})
}

// holdsValue reports whether a description holds a value, and not as a part of a longer word or number.
func holdsValue(description, value string) bool {
	pattern, err := regexp.Compile(`(?i)(^|[^\w.])` + regexp.QuoteMeta(value) + `($|[^\w.]|\.\D|\.$)`)
	return err == nil && value != "" && pattern.MatchString(description)
}
