// Package wire holds what all APIs have in common: a request, a reply and a failure, in both directions.
//
// Each API is a [Codec] in a package below this one, and has a row in package apis. Nothing else may ask which API is
// in use. A codec repairs how a server carried a call, and never what the model got wrong. It may assume nothing of a
// body but its size.
package wire

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// MaxBody is the limit on one request, reply or stream, after decompression.
const MaxBody = 32 << 20

// API is one protocol: its codec, and the facts about it that other packages act on.
type API struct {
	Codec
	// Name is what flags and stored files call it.
	Name     string
	Provider *Provider
	// Batches is set where requests can go into a file of OpenAI's Batch format.
	Batches bool
	// ListKey is the member of a request that holds the conversation.
	ListKey string
	// NestsTools is set where a definition goes out as [tool.Nested] writes it.
	NestsTools bool
	// Strictness is its strict mode, or nil where that takes any schema.
	Strictness *rules.Strictness
	// StrictByDefault is set where a function that leaves strict out is tried in strict mode.
	StrictByDefault bool
	// TextResults is set where the codec sends only the text of a result that also holds media.
	TextResults bool
	// SearchTool is the provider's own search among deferred tools, or nil where the API has none.
	SearchTool *tool.Definition
	// SearchesByName is set where the model sees a deferred tool's name and description, and asks for it by name.
	SearchesByName bool
	// Adapt, if set, edits a copy of a request as it goes out: it respells parameters, and asks for caching.
	// That changes nothing of what is asked, so recordings hold the request as it was.
	Adapt func(r *Request)
	// Cache says what the provider's prompt cache serves a model.
	Cache func(model string) CacheRule
	// MarkTools returns an encoder of tools that asks for the request's list to be cached.
	// It is nil where a tool can carry no such mark.
	MarkTools func(r *Request) func(*tool.Definition) []byte
	// Headers holds further ones for each request. Only the API of a program's own request has any.
	Headers map[string]string
}

// Codec speaks one API in both directions.
//
// It writes and reads a request as a document: one JSON object that has "model", the conversation under the API's
// ListKey, and "tools" as a flat list. Recordings hold documents. Where an API's body is shaped otherwise, Post and
// Receive convert.
type Codec interface {
	Encoder
	Decoder
	Server
	Recognizer
}

// Encoder writes requests. Recordings depend on its every byte.
type Encoder interface {
	// EncodeTool returns a definition as a document lists it. The caller must not change the bytes.
	EncodeTool(d *tool.Definition) []byte
	// AddMessage adds to the request's items a message that is given in the form of a suite's messages.
	AddMessage(r *Request, message []byte)
	// AddResult adds the result of a call of the last turn, and AddHostedResult that of a hosted call that waits.
	AddResult(r *Request, call Call, content string)
	AddHostedResult(r *Request, call HostedCall, content string)
	// AppendRequest appends the request's document, with each tool as encodeTool writes it.
	AppendRequest(out []byte, r *Request, encodeTool func(*tool.Definition) []byte) []byte
	// Lacks returns what the API cannot express of a request's settings and tools, and of these messages of a suite.
	Lacks(r *Request, messages []json.RawMessage) []Lack
	// Post returns where a document is sent, below the base URL, and the body that is sent there.
	Post(document []byte) (path string, body []byte)
}

// Decoder reads what a server answers. [API.Decode] calls it.
type Decoder interface {
	// ReadReply fills in a reply from a body that is valid JSON, and ReadStream from server-sent events.
	// Either may find an error there instead.
	ReadReply(reply *Reply, body string) *Failure
	ReadStream(reply *Reply, body string) *Failure
	// ReadError reads a body whose status is not one of success.
	ReadError(status int, body string) *Failure
	// Echoes returns the objects in a reply that repeat its request's settings and tools, oldest first.
	Echoes(body string) []gjson.Result
}

// Server is the other end, for the mock, the proxy and import.
type Server interface {
	// Receive is the reverse of Post. It returns a body that it cannot read as it is.
	Receive(path, body string) (document string)
	// ReadRequest fills in a request from a document that is a JSON object.
	ReadRequest(in *Incoming, document gjson.Result)
	// RefuseRequest and RefuseTool return what the provider would say against a request or one of its tools, or nil.
	// maxTools is the mock's limit for the APIs that have one, or 0.
	RefuseRequest(in *Incoming, maxTools int) *Refusal
	RefuseTool(t OfferedTool) *Refusal
	// WriteReply returns a whole answer, and WriteStream the same as events that are each ready to send.
	WriteReply(out *Outgoing) string
	WriteStream(out *Outgoing) []string
	WriteError(refusal *Refusal) []byte
}

// Recognizer tells an API's traffic from the others'.
type Recognizer interface {
	// CutEndpoint returns a URL's path without the endpoint at its end, if that is this API's.
	CutEndpoint(path string) (base string, found bool)
	// OwnsRequest reports whether a request that has come without its URL is this API's.
	OwnsRequest(request gjson.Result) bool
	// AsReply returns a whole reply's body for a reply, a stream or an SDK's part of one, if that is this API's.
	AsReply(text string) (body string, owned bool)
}

// Decode reads a server's answer, streamed or not. Exactly one result is nil.
func (a *API) Decode(status int, body string) (*Reply, *Failure) {
	reply := &Reply{}
	failure := a.decode(reply, status, body)
	switch {
	case failure != nil && failure.RejectsCall:
		return &Reply{Rejected: failure.Message, Text: failure.attempt, Streamed: reply.Streamed}, nil
	case failure != nil:
		return nil, failure
	case len(reply.Calls)+len(reply.Hosted) > MaxCalls:
		return nil, TooManyCalls()
	}
	reply.settleCalls()
	return reply, nil
}

func (a *API) decode(reply *Reply, status int, body string) *Failure {
	if status < 200 || status > 299 {
		return a.ReadError(status, body)
	}
	reply.Streamed = IsStream(body)
	start := trimStart(body)
	switch {
	case reply.Streamed:
		return a.ReadStream(reply, body)
	case !ValidJSON(start):
		return Broken("the reply is neither JSON nor a stream: " + strconv.Quote(phrase.Clip(start, 120)))
	case start[0] == '[' && gjson.Get(start, "0.error").Exists():
		return a.ReadError(status, start)
	}
	return a.ReadReply(reply, start)
}

// Read reads a request's document.
func (a *API) Read(document string) (*Incoming, error) {
	if !ValidJSON(document) || !gjson.Parse(document).IsObject() {
		return nil, errors.New("the body is not a JSON object")
	}
	in := &Incoming{API: a, Params: map[string]gjson.Result{}}
	a.ReadRequest(in, gjson.Parse(document))
	return in, nil
}

// Exchange is a request's document and its answer, as some program recorded them.
type Exchange struct {
	// API is nil for a request to some other endpoint.
	API      *API
	Request  string
	Status   int
	Response string
	// URL and Header are the request's, where the record has them. They may hold credentials.
	URL    string
	Header http.Header
	// Unusable says why the record gives no request and answer, if it does not.
	Unusable string
}
