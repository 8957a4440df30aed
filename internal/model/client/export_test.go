package client

import "net/http"

// AnswerWith has a handler answer in place of the network, whatever the client's address.
func (c *Client) AnswerWith(handler http.Handler) { c.http.Transport = handlerTransport{handler} }
