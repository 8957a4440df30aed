package rounds

import (
	"context"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Consult has the writer fill in a form, which is a function that it must call. Where it writes
// text instead, the JSON object in that counts. fields is nil if there is none.
func (e *Experiment) Consult(label, prompt string, form *tool.Definition) (fields *jsonx.Value, text string, _ error) {
	if err := context.Cause(e.runner.running); err != nil {
		return nil, "", err
	}
	request := asker.NewRequest(e.Writer)
	request.Say("user", prompt)
	request.Tools = []*tool.Definition{form}
	request.ToolChoice = "required"
	label = form.Name + "/" + label
	question := asker.Question{Model: e.Writer, Case: label, Draw: e.draw(series{label: label}), Request: request}
	answer, err := e.runner.Asker.Ask(e.runner.requests, question)
	if err != nil {
		return nil, "", err
	}
	if answer.Failure != nil {
		return nil, "", fmt.Errorf("%s: %w", e.Writer.Name, answer.Failure)
	}
	reply := answer.Reply
	if reply.Truncated {
		return nil, "", nil
	}
	if len(reply.Calls) > 0 {
		fields, _ = jsonx.Parse([]byte(reply.Calls[0].Arguments))
		return fields, "", nil
	}
	fields, _ = jsonx.Parse([]byte(withinBraces(reply.Text)))
	return fields, reply.Text, nil
}

// withinBraces cuts off the words or the code fence that a model puts around an object.
func withinBraces(text string) string {
	text = text[max(strings.Index(text, "{"), 0):]
	return text[:strings.LastIndex(text, "}")+1]
}
