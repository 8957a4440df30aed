package client

import (
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Masked is NewAnswer without the secrets.
func Masked(secrets withhold.Secrets, api *wire.API, status int, body string) *Answer {
	answer := NewAnswer(api, status, secrets.Mask(body))
	if len(secrets) == 0 {
		return answer
	}
	// A secret that was escaped, or cut across a stream's events, shows only after decoding.
	if answer.Failure != nil {
		answer.reword(secrets.Mask(answer.Failure.Message))
		return answer
	}
	if answer.Reply.ChangedBy(secrets.MaskJSON) {
		return NewAnswer(api, 200, answer.Reply.Rewrite(api, secrets.MaskJSON))
	}
	return answer
}

// Decode is NewAnswer for this server's reply to a request, without the secrets that it echoes.
func (c *Client) Decode(api *wire.API, request []byte, status int, body string) *Answer {
	answer := Masked(c.echoes.Secrets(request), api, status, c.echoes.MaskMembers(body))
	if answer.Failure != nil {
		answer.reword(c.echoes.MaskWords(answer.Failure.Message))
	}
	return answer
}

// reword gives a failure another message, in its body too.
func (a *Answer) reword(message string) {
	if message != a.Failure.Message {
		a.Failure.Message = message
		a.Body = string(wire.Invalid("", "", "%s", message).Body())
	}
}
