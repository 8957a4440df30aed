package gemini

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const searchCall = "google_search_call"

// readHosted notes a part in which the model uses one of Gemini's own tools.
func (r *reader) readHosted(part gjson.Result) {
	if code := field(part, "executableCode"); code.Exists() {
		r.addHosted("code_execution_call", code.Get("id").Str, code.Raw)
	}
	call := field(part, "toolCall")
	if !call.Exists() {
		return
	}
	kind := strings.ToLower(field(call, "toolType").Str) + "_call"
	if strings.HasPrefix(kind, "google_search") { // of the web, or of images
		kind = searchCall
	}
	r.addHosted(kind, call.Get("id").Str, field(call, "args").Raw)
}

func (r *reader) addHosted(kind, id, arguments string) {
	r.Hosted = append(r.Hosted, wire.HostedCall{Type: kind, ID: id, Arguments: compact(cmp.Or(arguments, "{}"))})
}

// readSources notes the searches and the pages that a candidate cites. Unless a request asks for the calls of
// Gemini's own tools, these are all that shows of them.
func (r *reader) readSources(candidate gjson.Result) {
	if r.sources == nil {
		r.sources = map[string]string{}
	}
	if queries := field(field(candidate, "groundingMetadata"), "webSearchQueries"); queries.Get("0").Exists() {
		r.sources[searchCall] = `{"queries":` + queries.Raw + "}"
	}
	var pages []string
	for _, page := range field(field(candidate, "urlContextMetadata"), "urlMetadata").Array() {
		pages = append(pages, cmp.Or(field(page, "retrievedUrl").Raw, `""`))
	}
	if len(pages) > 0 {
		r.sources["url_context_call"] = `{"urls":` + list(pages) + "}"
	}
}

func (r *reader) addSources() {
	for _, kind := range slices.Sorted(maps.Keys(r.sources)) {
		if !slices.ContainsFunc(r.Hosted, func(call wire.HostedCall) bool { return call.Type == kind }) {
			r.addHosted(kind, "", r.sources[kind])
		}
	}
}
