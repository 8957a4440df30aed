package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Beside returns the API of another endpoint of the same server, such as the one that counts tokens. A document is
// posted there as it is, and only the usage is read of a reply.
func (a *API) Beside(endpoint string) *API {
	side := *a
	side.Name = a.Name + " " + endpoint
	side.Codec = sideCodec{a.Codec, endpoint}
	side.Batches = false
	return &side
}

// IsSide reports whether the API is one that Beside returned.
func (a *API) IsSide() bool { return strings.Contains(a.Name, " ") }

type sideCodec struct {
	Codec
	endpoint string
}

func (c sideCodec) Post(document []byte) (path string, body []byte) { return c.endpoint, document }

func (sideCodec) Receive(_, body string) string { return body }

func (sideCodec) Echoes(string) []gjson.Result { return nil }

func (sideCodec) ReadReply(reply *Reply, body string) *Failure {
	usage := gjson.Get(body, "usage")
	reply.Usage.Prompt = cmp.Or(Count(usage.Get("prompt_tokens")), Count(usage.Get("total_tokens")))
	return nil
}
