package importer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// settleTools is for a request whose client loads tools as it goes. It leaves the request with just those that the
// model had at that point, which a suite can offer outright.
func (d *decoder) settleTools(in *wire.Incoming, reply *wire.Reply) {
	defers := func(text string) bool { return strings.Contains(text, `"defer_loading"`) }
	search := in.Search
	clientLoads := search.ByClient != "" || len(search.Added) > 0 || slices.ContainsFunc(in.Tools, defers)
	if !clientLoads || search.Tool != "" && len(search.Added) == 0 {
		return
	}
	d.change("their client loads tools as it goes, and a case offers those that the model had at that point")
	// Some clients name the tools that they have found only in a result's text.
	isLoaded := func(name string) bool {
		inResult := func(m wire.Message) bool { return m.Role == "tool" && strings.Contains(m.Text, jsonx.Quote(name)) }
		isCalled := func(call wire.Call) bool { return call.Name == name }
		return slices.Contains(search.Loaded, name) || slices.ContainsFunc(in.Messages, inResult) ||
			slices.ContainsFunc(reply.Calls, isCalled)
	}
	var had []string
	for _, text := range slices.Concat(search.Added, in.Tools) {
		v, _ := jsonx.ParseLoose([]byte(text))
		name := v.Get("name").Str()
		isTwin := func(other string) bool { return name != "" && gjson.Get(other, "name").Str == name }
		if search.ByClient != "" && v.Get("type").Str() == search.ByClient || slices.ContainsFunc(had, isTwin) {
			continue
		}
		if search.Tool != "" {
			had = append(had, text)
		} else if shown := shownOf(v, isLoaded); shown != nil {
			had = append(had, shown.String())
		}
	}
	in.Tools = had
	if !slices.Contains(in.Unread, "tool_reference") {
		return
	}
	for i, m := range in.Messages {
		if m.Role == "tool" && m.Text == "" && m.Media == nil {
			in.Messages[i].Text = "Loaded the tools " + strings.Join(search.Loaded, ", ")
		}
	}
}

// shownOf returns what the model sees of a tool or a namespace, or nil.
func shownOf(v *jsonx.Value, isLoaded func(name string) bool) *jsonx.Value {
	if v.Get("type").Str() != "namespace" {
		if !v.Is(jsonx.Object) || v.Get("defer_loading").True() && !isLoaded(v.Get("name").Str()) {
			return nil
		}
		return v.Without("defer_loading")
	}
	members := jsonx.NewArray()
	for _, member := range v.Get("tools").List() {
		if shown := shownOf(member, isLoaded); shown != nil {
			members.Items = append(members.Items, shown)
		}
	}
	if len(members.Items) == 0 {
		return nil
	}
	return v.Set("tools", members)
}
