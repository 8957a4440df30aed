package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Query is one request to the writer.
type Query struct {
	// Label names it in a recording. Queries that are under way together need labels that differ, or which of them
	// gets which draw would depend on timing.
	Label          string
	System, Prompt string
	Tools          []*tool.Definition
	ToolChoice     string
}

// Form returns the query that has the writer fill in a form, which is a function that it must call.
func Form(label, prompt string, form *tool.Definition) Query {
	label = form.Name + "/" + label
	return Query{Label: label, Prompt: prompt, Tools: []*tool.Definition{form}, ToolChoice: "required"}
}

// Filled returns the fields of a form, or nil. Where the writer wrote text instead, the JSON object in that counts.
func Filled(reply *wire.Reply) *jsonx.Value {
	if reply.Truncated {
		return nil
	}
	text := withinBraces(reply.Text)
	if len(reply.Calls) > 0 {
		text = reply.Calls[0].Arguments
	}
	fields, _ := jsonx.Parse([]byte(text)) // what is not JSON fills in nothing
	return fields
}

// withinBraces cuts off the words or the code fence that a model puts around an object.
func withinBraces(text string) string {
	text = text[max(strings.Index(text, "{"), 0):]
	return text[:strings.LastIndex(text, "}")+1]
}

// Consult has the writer fill in a [Form]. fields is nil if it did not, and text is what it wrote in place of a call.
func (e *Experiment) Consult(label, prompt string, form *tool.Definition) (fields *jsonx.Value, text string, _ error) {
	if err := context.Cause(e.running); err != nil {
		return nil, "", err
	}
	answer, err := e.askWriter(Form(label, prompt, form))
	if err != nil {
		return nil, "", err
	}
	if answer.Failure != nil {
		return nil, "", fmt.Errorf("%s: %w", e.Writer.Name, answer.Failure)
	}
	if !answer.Reply.Truncated && len(answer.Reply.Calls) == 0 {
		text = answer.Reply.Text
	}
	return Filled(answer.Reply), text, nil
}

// ConsultAll asks the queries on the workers, and returns their answers in the same order. A failed request ends no
// other. The error says why asking has stopped; an answer is then nil unless it had come or the recording holds it.
func (e *Experiment) ConsultAll(queries []Query) ([]*client.Answer, error) {
	answers := make([]*client.Answer, len(queries))
	err := e.Each(len(queries), func(_ context.Context, i int) error {
		answer, err := e.askWriter(queries[i])
		if err != nil {
			return err
		}
		answers[i] = answer
		return e.observeWriter(queries[i], answer)
	})
	return answers, err
}

func (e *Experiment) askWriter(query Query) (*client.Answer, error) {
	request := asker.NewRequest(e.Writer)
	if query.System != "" {
		request.Say("system", query.System)
	}
	request.Say("user", query.Prompt)
	request.Tools = query.Tools
	request.ToolChoice = query.ToolChoice
	request.IsForm = true
	draw := e.draw(series{label: query.Label})
	question := asker.Question{Model: e.Writer, Case: query.Label, Draw: draw, Request: request}
	return e.Asker.Ask(e.requests, question)
}

// observeWriter shows an answer to the breaker, so that a wrong key or address costs a few requests and not all.
func (e *Experiment) observeWriter(query Query, answer *client.Answer) error {
	seen := &runfile.Trial{Model: e.Writer.Name, Case: query.Label}
	if failure := answer.Failure; failure != nil {
		seen.Error = &runfile.Problem{Kind: string(failure.Class), Message: failure.Error()}
	}
	return e.Asker.Observe(seen)
}
