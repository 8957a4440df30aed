package lab

import (
	"context"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Consult has the writer fill in a form, which is a function that it must call. Where it writes
// text instead, the JSON object in that counts. fields is nil if there is none.
func (l *Lab) Consult(ctx context.Context, label, prompt string, form *tool.Definition) (fields *jsonx.Value, text string, err error) {
	if err := context.Cause(ctx); err != nil {
		return nil, "", err
	}
	request := source.NewRequest(l.Writer)
	request.Say("user", prompt)
	request.Tools, request.ToolChoice = []*tool.Definition{form}, "required"
	label = form.Name + "/" + label
	question := source.Question{Model: l.Writer, Case: label, Draw: l.draw(series{label: label}), Request: request}
	answer, err := l.source.Ask(l.requests, question)
	if err != nil {
		return nil, "", err
	}
	if answer.Failure != nil {
		return nil, "", fmt.Errorf("%s: %w", l.Writer.Name, answer.Failure)
	}
	if answer.Reply.Truncated {
		return nil, "", nil
	}
	text = answer.Reply.Text
	filled := text[max(strings.Index(text, "{"), 0):]
	filled = filled[:strings.LastIndex(filled, "}")+1]
	if calls := answer.Reply.Calls; len(calls) > 0 {
		filled, text = calls[0].Arguments, ""
	}
	fields, _ = jsonx.Parse([]byte(filled))
	return fields, text, nil
}
