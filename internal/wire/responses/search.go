package responses

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	searchTool   = "tool_search"
	searchCall   = "tool_search_call"
	searchOutput = "tool_search_output"
)

func runByClient(v gjson.Result) bool { return v.Get("execution").Str == "client" }

// searchesIn pairs the server's searches with their outputs by order, since they have no call_id.
func searchesIn(items []gjson.Result) []wire.Search {
	var searches []wire.Search
	answered := 0
	for _, item := range items {
		kind := item.Get("type").Str
		switch {
		case kind == searchCall && !runByClient(item):
			searches = append(searches, wire.Search{Query: queryOf(item.Get("arguments"))})
		case kind == searchOutput && !runByClient(item):
			if answered == len(searches) {
				searches = append(searches, wire.Search{})
			}
			searches[answered].Found = loadedBy(item)
			answered++
		}
	}
	return searches
}

func queryOf(arguments gjson.Result) string {
	var asked []string
	for _, key := range []string{"paths", "queries", "query"} {
		for _, text := range arguments.Get(key).Array() {
			asked = append(asked, text.String())
		}
	}
	return strings.Join(asked, " ")
}

func loadedBy(item gjson.Result) (names []string) {
	for _, listed := range item.Get("tools").Array() {
		for _, member := range wire.Members(listed) {
			names = append(names, cmp.Or(member.Get("name").Str, member.Get("server_label").Str))
		}
	}
	return names
}

// isFailedSearch finds an outage, after which the model has answered without the tools that it asked for.
func isFailedSearch(item gjson.Result) bool {
	kind := item.Get("type").Str
	return (kind == searchCall || kind == searchOutput) && item.Get("status").Str == "failed"
}

func searchFailed() *wire.Failure {
	return &wire.Failure{Class: wire.ServerError, Message: "the provider's search for tools failed"}
}

// readSearch reads what a request's tools and items say about deferred tools.
func readSearch(in *wire.Incoming, items []gjson.Result) {
	for _, raw := range in.Tools {
		if isSearchTool(raw) && !runByClient(gjson.Parse(raw)) {
			in.Search.Tool = searchTool
		} else if isSearchTool(raw) {
			in.Search.ByClient = searchTool
		}
	}
	var searched []string
	for _, item := range items {
		if runByClient(item) || item.Get("type").Str == "additional_tools" {
			for _, listed := range item.Get("tools").Array() {
				in.Search.Added = append(in.Search.Added, listed.Raw)
			}
		}
		switch item.Get("type").Str {
		case searchOutput:
			searched = append(searched, loadedBy(item)...)
		case "additional_tools":
			in.Search.Loaded = append(in.Search.Loaded, loadedBy(item)...)
		case "function_call":
			name := item.Get("name").Str
			if slices.Contains(searched, name) && item.Get("namespace").Str == "" {
				in.Search.WithoutNamespace = name
			}
		}
	}
	in.Search.Loaded = append(in.Search.Loaded, searched...)
}

func isSearchTool(raw string) bool { return gjson.Get(raw, "type").Str == searchTool }

func defers(raw string) bool {
	isDeferred := func(member gjson.Result) bool { return member.Get("defer_loading").Bool() }
	return strings.Contains(raw, "defer_loading") && slices.ContainsFunc(wire.Members(gjson.Parse(raw)), isDeferred)
}

func refuseSearch(in *wire.Incoming) *wire.Refusal {
	if slices.ContainsFunc(in.Tools, defers) && !slices.ContainsFunc(in.Tools, isSearchTool) {
		return wire.Invalid("", "tools", "Invalid value for 'tools': deferred tools require the tool 'tool_search'.")
	}
	if name := in.Search.WithoutNamespace; name != "" && in.Search.Tool != "" {
		return wire.Invalid("", "input", "Missing namespace for function_call '%s': send it back as it came.", name)
	}
	return nil
}

// definitionOf returns a tool as a search's output lists it, and the namespace of its calls, if they have one.
func definitionOf(out *wire.Outgoing, name string) (definition, namespace string) {
	for _, raw := range slices.Concat(out.To.Tools, out.To.Search.Added) {
		listed := gjson.Parse(raw)
		for _, member := range wire.Members(listed) {
			switch {
			case member.Get("name").Str != name:
			case listed.Get("type").Str == "namespace":
				alone := wire.Object(raw).Set("tools", jsonx.NewArray(wire.Object(member.Raw)))
				return alone.String(), listed.Get("name").Str
			case member.Get("defer_loading").Bool():
				return raw, name // outside any namespace, a deferred function is its own
			default:
				return raw, ""
			}
		}
	}
	// A reply that is rewritten has only the name.
	return `{"type":"function","name":` + jsonx.Quote(name) + `,"defer_loading":true}`, name
}

// namespaceOf returns "" for a call that has none.
func namespaceOf(out *wire.Outgoing, call wire.Call) string {
	foundIt := func(search wire.Search) bool { return slices.Contains(search.Found, call.Name) }
	definition, namespace := definitionOf(out, call.Name)
	isGrouped := gjson.Get(definition, "type").Str == "namespace"
	if !isGrouped && out.To.Search.Tool == "" && !slices.ContainsFunc(out.Searches, foundIt) {
		return ""
	}
	return namespace
}

// specialItem returns the item for a call of the client's search or of a custom tool, and "" for a function's.
func specialItem(out *wire.Outgoing, call wire.Call) string {
	if call.Name == out.To.Search.ByClient && call.Name != "" {
		const format = `{"type":%q,"id":"tsc_%s","call_id":%[2]q,"execution":"client",` +
			`"status":"completed","arguments":%s}`
		return fmt.Sprintf(format, searchCall, call.ID, wire.Object(call.Arguments))
	}
	definition, _ := definitionOf(out, call.Name)
	if wire.Members(gjson.Parse(definition))[0].Get("type").Str != "custom" {
		return ""
	}
	const format = `{"type":"custom_tool_call","id":"ctc_%s","call_id":%[1]q,"status":"completed",%s,"input":%s}`
	return fmt.Sprintf(format, call.ID, nameMembers(out, call), jsonx.Quote(call.Arguments))
}

// searchItem is an item as a stream opens it, and when it is done.
type searchItem struct{ opened, done string }

func searchItems(out *wire.Outgoing) []searchItem {
	const format = `{"type":%q,"id":"%s_%s%d","call_id":null,"execution":"server","status":%q,%s}`
	var items []searchItem
	for i, search := range out.Searches {
		add := func(kind, prefix, empty, whole string) {
			items = append(items, searchItem{
				opened: fmt.Sprintf(format, kind, prefix, out.ID, i, "in_progress", empty),
				done:   fmt.Sprintf(format, kind, prefix, out.ID, i, "completed", whole),
			})
		}
		paths := jsonx.NewArray()
		for path := range strings.FieldsSeq(search.Query) {
			paths.Items = append(paths.Items, jsonx.NewString(path))
		}
		add(searchCall, "tsc", `"arguments":{}`, `"arguments":{"paths":`+paths.String()+`}`)
		var found []string
		for _, name := range search.Found {
			definition, _ := definitionOf(out, name)
			found = append(found, wire.Object(definition).String()) // on one line, as an event must be
		}
		add(searchOutput, "tso", `"tools":[]`, `"tools":[`+strings.Join(found, ",")+`]`)
	}
	return items
}
