package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Suites hold messages as Chat Completions does, and other APIs take them too, so their parts are read here.

// CallEntries returns a message's tool_calls, or its older function_call as one.
func (r *Reply) CallEntries(message gjson.Result) []gjson.Result {
	entries := message.Get("tool_calls").Array()
	if len(entries) > 0 {
		return entries
	}
	legacy := message.Get("function_call")
	if legacy.Get("name").Str+legacy.Get("arguments").String() != "" {
		r.Note("legacy_function_call")
		return []gjson.Result{gjson.Parse(`{"function":` + legacy.Raw + `}`)}
	}
	return nil
}

// CallIn reads one of those entries.
func (r *Reply) CallIn(entry gjson.Result) Call {
	var call Call
	var custom, function gjson.Result
	for key, value := range entry.ForEach {
		switch key.Str {
		case "id":
			call.ID = value.String()
		case "custom":
			custom = value
		case "function":
			function = value
		}
	}
	// Servers written in Go send both halves of the union, one of them empty.
	if custom.Exists() && custom.Get("name").Str != "" {
		return Call{call.ID, custom.Get("name").Str, custom.Get("input").Str}
	}
	if !function.IsObject() {
		function = entry
	}
	return Call{call.ID, function.Get("name").Str, r.ArgumentsOf(function.Get("arguments"))}
}

// ContentText reads content given as text or as parts, leaving out reasoning.
func ContentText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Array() {
		kind := part.Get("type").Str
		isText := kind == "" || kind == "text" || kind == "output_text" || kind == "input_text"
		if isText && !part.Get("thought").Bool() {
			text.WriteString(part.Get("text").Str)
		}
	}
	return text.String()
}
