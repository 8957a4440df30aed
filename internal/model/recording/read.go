package recording

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// Has reports whether the recording holds an exchange.
func (f *File) Has(key string) bool { return f.find(key) != nil }

// Answer returns the recorded answer under a key, or nil. Its body holds refs in place of echoed tools.
func (f *File) Answer(key string) (*client.Answer, error) {
	e := f.find(key)
	if e == nil {
		return nil, nil
	}
	var x exchange
	if err := e.decode(&x); err != nil {
		return nil, fmt.Errorf("reading the recording: %w", err)
	}
	answer := &client.Answer{
		ID:          x.ID,
		Status:      x.Status,
		Body:        x.Body,
		LatencyMS:   x.LatencyMS,
		FirstCallMS: x.FirstCallMS,
		Imported:    x.Imported,
	}
	answer.Reply, answer.Failure = x.api().Decode(x.Status, x.Body)
	return answer, nil
}

// Result returns what a live tool returned for a call, or nil.
func (f *File) Result(key string) (*Result, error) {
	e := f.find(key)
	if e == nil {
		return nil, nil
	}
	result := new(Result)
	return result, e.decode(result)
}

// Definition returns the definition with this ref, or null if the recording lacks it.
func (f *File) Definition(ref string) []byte {
	var line definition
	if e := f.find(ref); e == nil || e.decode(&line) != nil || line.Definition == nil {
		return []byte("null")
	}
	return line.Definition
}

func (f *File) definitions(refs gjson.Result) [][]byte {
	var tools [][]byte
	for _, ref := range refs.Array() {
		tools = append(tools, f.Definition(ref.Str))
	}
	return tools
}

// Traffic yields every exchange as it went over the wire, in the file's order.
func (f *File) Traffic() iter.Seq2[wire.Exchange, error] {
	return func(yield func(wire.Exchange, error) bool) {
		for _, e := range slices.Clone(f.entries) {
			if e.kind != exchangeLine {
				continue
			}
			x, err := f.whole(e)
			if x.Case != JudgeCase && !yield(f.asSent(x), err) {
				return
			}
		}
	}
}

// asSent puts the definitions back into an exchange.
func (f *File) asSent(x *exchange) wire.Exchange {
	request := string(x.Request)
	refs := gjson.Get(request, "tools")
	tools := f.definitions(refs)
	if refs.IsArray() {
		request = request[:refs.Index] + listOf(tools) + request[refs.Index+len(refs.Raw):]
	}
	return wire.Exchange{
		API:      apis.Named(x.API),
		Request:  request,
		Status:   x.Status,
		Response: f.Echo(x.api(), x.Body, tools),
	}
}

// JudgeCase is the case of every request to a judge. Those are no traffic of the user's.
const JudgeCase = "(judge)"
