package recording

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// sameTools stands in a stored reply for an echo of the request's tools, which would be most of the file.
const sameTools = `["$request"]`

// echoes returns the distinct lists of tools that a reply repeats from its request.
func echoes(api *wire.API, body string) []string {
	var lists []string
	for _, echo := range api.Echoes(body) {
		list := echo.Get("tools")
		if list.Get("0").Exists() && !slices.Contains(lists, list.Raw) {
			lists = append(lists, list.Raw)
		}
	}
	return lists
}

// equivalent reports whether an echoed definition says what the sent one did. Servers reorder members and add nulls.
func equivalent(echoed string, sent []byte) bool {
	if echoed == string(sent) {
		return true
	}
	a, _ := jsonx.ParseLoose([]byte(echoed))
	b, _ := jsonx.ParseLoose(sent)
	return a.Get("name").Str() == b.Get("name").Str() &&
		a.Get("description").Str() == b.Get("description").Str() &&
		a.Get("strict").True() == b.Get("strict").True() &&
		a.Get("parameters") != nil && jsonx.Equal(a.Get("parameters"), b.Get("parameters"))
}

// storedTool is a definition with the ref that stands for it.
type storedTool struct {
	ref  string
	text []byte
}

// withoutEchoes returns a reply with refs in place of the tools that it echoes, and every definition that the
// exchange then refers to.
func withoutEchoes(q *Question, body string) (string, []storedTool) {
	sentRefs := refsIn(q.Outline)[:len(q.Tools)]
	var tools []storedTool
	for i, text := range q.Tools {
		tools = append(tools, storedTool{sentRefs[i], text})
	}
	for _, list := range echoes(q.API, body) {
		var refs []string
		for i, echoed := range gjson.Parse(list).Array() {
			if i < len(q.Tools) && equivalent(echoed.Raw, q.Tools[i]) {
				refs = append(refs, sentRefs[i])
				continue
			}
			if changed, err := jsonx.ParseLoose([]byte(echoed.Raw)); err == nil {
				text := changed.Append(nil)
				ref := Ref(text)
				tools = append(tools, storedTool{ref, text})
				refs = append(refs, ref)
			}
		}
		short := `["` + strings.Join(refs, `","`) + `"]`
		if slices.Equal(refs, sentRefs) {
			short = sameTools
		}
		body = strings.ReplaceAll(body, list, short)
	}
	return body, tools
}

// Echo puts back into a stored reply the tools that it echoed.
func (f *File) Echo(api *wire.API, body string, sent [][]byte) string {
	for _, list := range echoes(api, body) {
		tools := sent
		if list != sameTools {
			tools = f.definitions(gjson.Parse(list))
		}
		body = strings.ReplaceAll(body, list, listOf(tools))
	}
	return body
}

func listOf(tools [][]byte) string { return "[" + string(bytes.Join(tools, []byte(","))) + "]" }
