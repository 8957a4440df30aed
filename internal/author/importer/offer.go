package importer

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// offer is what an exchange says about its tools.
type offer struct {
	api   *wire.API
	tools []string
	// allowed narrows the tools, if it is not nil.
	allowed []string
	// echo is the tools as a Responses reply repeats them.
	echo gjson.Result
}

// member is one tool of an offer.
type member struct {
	value     *jsonx.Value
	namespace string
}

func (o offer) members() ([]member, error) {
	var members []member
	for _, text := range o.tools {
		v, err := jsonx.ParseLoose([]byte(text))
		if err != nil || !v.Is(jsonx.Object) {
			return nil, errBadSchema
		}
		if v.Get("type").Str() != "namespace" {
			members = append(members, member{value: v})
			continue
		}
		for _, inner := range v.Get("tools").List() {
			if description := tool.InNamespace(v, inner.Get("description").Str()); description != "" {
				inner.Set("description", jsonx.NewString(description))
			}
			members = append(members, member{value: inner, namespace: cmp.Or(v.Get("name").Str(), "namespace")})
		}
	}
	return members, nil
}

func (o offer) allows(d *tool.Definition, m member) bool {
	names := []string{d.Name, m.namespace, m.namespace + "." + d.Name}
	return o.allowed == nil || slices.ContainsFunc(o.allowed, func(name string) bool {
		return name != "" && slices.Contains(names, name)
	})
}

// asUsed settles a Responses function that leaves `strict` out. The API then tries strict mode and rewrites the schema
// for it; the reply's echo says what came of that. Without an echo, the definition leaves it open too.
func (o offer) asUsed(m member) *jsonx.Value {
	v := m.value
	if !o.api.StrictByDefault || v.Get("type").Str() != "function" || v.Get("strict").Given() {
		return v
	}
	echoes := o.echo
	if m.namespace != "" {
		echoes = named(echoes, m.namespace).Get("tools")
	}
	echo, _ := jsonx.ParseLoose([]byte(named(echoes, v.Get("name").Str()).Raw))
	if echo.Get("strict").True() && echo.Get("parameters").Is(jsonx.Object) {
		v.Set("parameters", echo.Get("parameters"))
	}
	return v.Set("strict", cmp.Or(echo.Get("strict"), &jsonx.Value{Kind: jsonx.Null}))
}

func named(list gjson.Result, name string) (found gjson.Result) {
	list.ForEach(func(_, item gjson.Result) bool {
		if item.Get("name").Str == name {
			found = item
		}
		return !found.Exists()
	})
	return found
}
