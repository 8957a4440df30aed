package anthropic

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

type stream struct {
	*wire.Reply
	blocks []*growingBlock
	// at holds the latest block at each index: some gateways give every block the same one.
	at     map[int64]*growingBlock
	counts usage
	end    ending
}

func (c codec) ReadStream(reply *wire.Reply, body string) *wire.Failure {
	s := &stream{Reply: reply, at: map[int64]*growingBlock{}}
	for event := range wire.Events(body) {
		if event.Name == "ping" {
			continue
		}
		if event.Name != "error" && !wire.ValidJSON(event.Data) {
			return event.Failure()
		}
		data := gjson.Parse(event.Data)
		kind := cmp.Or(data.Get("type").Str, event.Name)
		failed := event.Name == "error" || isError(data)
		switch {
		case kind == "message_stop", failed && wire.EndingOf(s.end.reason).IsVerdict():
			return s.finish()
		case failed:
			return c.ReadError(http.StatusOK, event.Data)
		}
		if failure := s.read(kind, data, event.End); failure != nil {
			return failure
		}
	}
	return wire.Broken("the stream broke off before its closing event")
}

// read passes over events of other kinds, as Anthropic asks of clients.
func (s *stream) read(kind string, data gjson.Result, offset int) *wire.Failure {
	index := data.Get("index").Int()
	switch kind {
	case "message_start":
		if len(s.blocks) > 0 {
			return wire.Broken("the stream starts a second message inside the first")
		}
		message := data.Get("message")
		s.ID = message.Get("id").Str
		s.counts.read(message.Get("usage"))
		s.end.read(message)
		// A call that the model's own code makes comes whole in this event.
		for i, whole := range message.Get("content").Array() {
			s.open(int64(i), whole, offset)
		}
	case "content_block_start":
		s.open(index, data.Get("content_block"), offset)
	case "content_block_delta":
		if s.at[index] == nil {
			return wire.Broken("the stream adds to a block that it has not started")
		}
		return s.at[index].add(data.Get("delta"))
	case "message_delta":
		s.counts.read(data.Get("usage"))
		s.end.read(data.Get("delta"))
	}
	if len(s.blocks) > maxBlocks {
		return wire.TooManyCalls()
	}
	return nil
}

func (s *stream) open(index int64, start gjson.Result, offset int) {
	g := &growingBlock{start: start, texts: map[string][]byte{}}
	s.blocks = append(s.blocks, g)
	s.at[index] = g
	if s.FirstCall == 0 && isCall(start) {
		s.FirstCall = offset
	}
}

func (s *stream) finish() *wire.Failure {
	if s.end.reason == "" {
		return wire.Broken("the stream closed without a stop reason")
	}
	blocks := make([]block, len(s.blocks))
	for i, g := range s.blocks {
		blocks[i] = g.whole()
	}
	s.Usage = s.counts.total()
	return readMessage(s.Reply, blocks, s.end)
}

// growingBlock is a content block as a stream has told it so far.
type growingBlock struct {
	start gjson.Result
	// texts holds what has come for each of textMembers.
	texts     map[string][]byte
	input     []byte
	citations []*jsonx.Value
}

// textMembers are the strings that a delta holds under the same name as its block.
var textMembers = []string{"text", "thinking", "signature", "content", "encrypted_content"}

func (g *growingBlock) add(delta gjson.Result) *wire.Failure {
	switch delta.Get("type").Str {
	case "input_json_delta":
		if !strings.HasSuffix(g.start.Get("type").Str, "tool_use") {
			return wire.Broken("the stream sends a call's input in a block that is no call")
		}
		g.input = append(g.input, delta.Get("partial_json").Str...)
	case "citations_delta":
		g.citations = append(g.citations, wire.Object(delta.Get("citation").Raw))
	case "signature_delta":
		g.texts["signature"] = []byte(delta.Get("signature").Str) // it comes whole
	default:
		for _, name := range textMembers {
			piece := delta.Get(name)
			if piece.Type != gjson.String {
				continue
			}
			if _, begun := g.texts[name]; !begun {
				g.texts[name] = []byte(g.start.Get(name).Str)
			}
			g.texts[name] = append(g.texts[name], piece.Str...)
		}
	}
	return nil
}

func (g *growingBlock) whole() block {
	if len(g.texts)+len(g.input)+len(g.citations) == 0 {
		return block{Result: g.start}
	}
	v := wire.Object(g.start.Raw)
	for _, name := range textMembers {
		if text, came := g.texts[name]; came {
			v.Set(name, jsonx.NewString(string(text)))
		}
	}
	if len(g.citations) > 0 {
		v.Set("citations", jsonx.NewArray(append(v.Get("citations").List(), g.citations...)...))
	}
	if len(g.input) > 0 {
		v.Set("input", wire.Object(string(g.input)))
	}
	return block{Result: gjson.Parse(v.String()), streamedInput: string(g.input)}
}
