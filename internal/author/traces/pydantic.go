package traces

import "github.com/tooltrial/tooltrial/internal/value/jsonx"

func isPydanticAI(s *span) bool {
	return s.library == "pydantic-ai" || s.has("model_request_parameters")
}

// readPydanticAI reads the GenAI attributes or, in the first data format, the events that one attribute lists.
func readPydanticAI(s *span, r *request) {
	for _, body := range r.list(s, "events") {
		s.events = append(s.events, event{name: body.Get("event.name").Str(), body: body})
	}
	if isGenAI(s) {
		readGenAI(s, r)
	} else {
		readEvents(s, r)
	}
	parameters := s.data("model_request_parameters")
	output := parameters.Get("output_object")
	switch mode := parameters.Get("output_mode").Str(); {
	case mode == "tool" && parameters.Get("allow_text_output").False():
		r.settings.Set("tool_choice", jsonx.NewString("required"))
	case mode == "native" && output.Get("json_schema").Given():
		format := jsonx.Pair("schema", output.Get("json_schema")).Add("name", output.First("name"))
		r.settings.Set("response_format", jsonx.Pair("type", jsonx.NewString("json_schema")).Add("json_schema", format))
	}
}
