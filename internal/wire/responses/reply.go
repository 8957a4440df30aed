package responses

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

func (codec) ReadReply(reply *wire.Reply, body string) *wire.Failure {
	return readResponse(reply, body, nil)
}

func (codec) Echoes(body string) []gjson.Result {
	if !wire.IsStream(body) {
		return []gjson.Result{gjson.Parse(body)}
	}
	var echoes []gjson.Result
	for event := range wire.Events(body) {
		if response := gjson.Get(event.Data, "response"); response.IsObject() {
			echoes = append(echoes, response)
		}
	}
	return echoes
}

// maxItems leaves each call room for its reasoning and its output.
const maxItems = 4 * wire.MaxCalls

// readResponse reads a response object. streamed holds the items that a stream built, for when the object lists none.
func readResponse(r *wire.Reply, body string, streamed []gjson.Result) *wire.Failure {
	var output gjson.Result
	var status, reason string
	failed := false
	for key, value := range gjson.Parse(body).ForEach {
		switch key.Str {
		case "id":
			r.ID = value.Str
		case "output":
			output = value
		case "status":
			status = value.Str
		case "incomplete_details":
			reason = value.Get("reason").Str
		case "usage":
			openai.ReadUsage(&r.Usage, value)
		case "error":
			failed = wire.CarriesError(value)
		}
	}
	items := output.Array()
	switch {
	case failed:
		return wire.Classify(http.StatusOK, body)
	case status != "" && status != "completed" && status != "incomplete":
		return &wire.Failure{Class: wire.ServerError, Message: "the response has the status " + status}
	case len(items) == 0 && len(streamed) > 0:
		items = streamed
		r.Note("empty_final_output")
	case !output.IsArray():
		return wire.Broken("the response has no output")
	}
	r.End(strings.ToLower(reason))
	r.Truncated = status == "incomplete" && r.Refusal == ""
	if len(items) > maxItems {
		return wire.TooManyCalls()
	}
	if slices.ContainsFunc(items, isFailedSearch) {
		return searchFailed()
	}
	readItems(r, items)
	return nil
}

func isCall(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == "function_call" || kind == "custom_tool_call"
}

func readItems(r *wire.Reply, items []gjson.Result) {
	var kept []gjson.Result
	var text, commentary strings.Builder
	for _, item := range items {
		switch kind := item.Get("type").Str; {
		case isCall(item):
			arguments := cmp.Or(r.ArgumentsOf(item.Get("arguments")), item.Get("input").Str)
			call := wire.Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: arguments}
			if call.Name == "" && call.Arguments == "" {
				r.Note("phantom_call")
				continue
			}
			r.Calls = append(r.Calls, call)
			r.Namespaces = append(r.Namespaces, item.Get("namespace").Str)
		case kind == "message":
			said := &text
			if item.Get("phase").Str == "commentary" {
				said = &commentary
			}
			said.WriteString(wire.ContentText(item.Get("content")))
			r.Refusal = cmp.Or(r.Refusal, item.Get(`content.#(type=="refusal").refusal`).Str)
		case kind == searchCall && runByClient(item):
			r.Searching = true
			r.ClientSearches = append(r.ClientSearches, item.Get("arguments").String())
		case kind == searchCall:
		case isHostedCall(item):
			r.Hosted = append(r.Hosted, hostedCallOf(item, items))
		}
		kept = append(kept, item)
	}
	r.Searches = searchesIn(items)
	r.Text = text.String()
	r.Commentary = commentary.String()
	r.Turn = func() [][]byte { return turnOf(r, kept) }
}

// turnOf puts the settled calls into the items, keeping all else that each had.
func turnOf(r *wire.Reply, items []gjson.Result) [][]byte {
	turn := make([][]byte, len(items))
	calls := r.Calls
	for i, item := range items {
		v := wire.Object(item.Raw)
		if isCall(item) {
			v.Set("call_id", jsonx.NewString(calls[0].ID))
			if v.Get("input") == nil {
				v.Set("arguments", jsonx.NewString(calls[0].Arguments))
			}
			calls = calls[1:]
		}
		turn[i] = v.Append(nil)
	}
	return turn
}
