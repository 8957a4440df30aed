package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Items that Gemini does not take. They are listed among a request's unread ones, where RefuseRequest finds them.
const (
	emptyTurn      = "turn without parts"
	strangeRole    = "turn of an unknown role"
	namelessResult = "functionResponse without a name"
	bareResult     = "functionResponse that is no object"
	unsignedCall   = "functionCall without a signature"
)

// history reads a request's contents as messages.
type history struct {
	*wire.Incoming
	// waiting holds the calls of the last turn that have no result yet, and named counts the ids that were made up.
	waiting []wire.Call
	named   int
	// unsigned is set where a turn since the user last spoke has no signature on its first call.
	unsigned bool
}

func readContents(in *wire.Incoming, contents gjson.Result) {
	h := &history{Incoming: in}
	for _, turn := range contents.Array() {
		h.read(turn)
	}
	if h.unsigned && strings.HasPrefix(in.Model, "gemini-3") { // earlier models do not check
		h.leave(unsignedCall)
	}
}

func (h *history) leave(kind string) {
	if !slices.Contains(h.Unread, kind) {
		h.Unread = append(h.Unread, kind)
	}
}

func (h *history) read(turn gjson.Result) {
	if turn.Type == gjson.String { // as an SDK takes a prompt
		h.AddMessage(turn)
		return
	}
	parts := wire.Object(turn.Raw).Get("parts").List()
	if len(parts) == 0 {
		h.leave(emptyTurn)
	}
	switch strings.ToLower(turn.Get("role").Str) {
	case "model":
		h.readModel(parts)
	case "", "user", "function", "tool": // older SDKs give results a role of their own
		h.readUser(parts)
	default:
		h.leave(strangeRole)
	}
}

func (h *history) readModel(parts []*jsonx.Value) {
	turn := h.Turn()
	if len(turn.Calls) == 0 {
		h.waiting = nil
	}
	var text strings.Builder
	for _, part := range parts {
		switch {
		case part.Get("functionCall") != nil:
			if len(turn.Calls) == 0 && part.Get("thoughtSignature").Str() == "" {
				h.unsigned = true
			}
			turn.Calls = append(turn.Calls, h.readCall(part.Get("functionCall")))
		case part.Get("thought").True():
			h.leave("thought")
		case part.Get("text") != nil:
			text.WriteString(part.Get("text").Str())
		default:
			h.leavePart(part)
		}
	}
	turn.Text += text.String()
}

func (h *history) leavePart(part *jsonx.Value) {
	for _, key := range part.Keys() {
		if key != "thoughtSignature" && key != "thought" {
			h.leave(key)
			return
		}
	}
}

func (h *history) readCall(given *jsonx.Value) wire.Call {
	call := wire.Call{ID: given.Get("id").Str(), Name: given.Get("name").Str()}
	call.Arguments = cmp.Or(given.Get("args"), jsonx.NewObject()).String()
	if call.ID == "" || h.waitingWith(call.ID) >= 0 {
		call.ID = h.newID()
	}
	h.waiting = append(h.waiting, call)
	return call
}

// newID returns nine letters and digits, which suit every provider.
func (h *history) newID() string {
	h.named++
	return "call" + strconv.Itoa(10000+h.named)
}

func (h *history) waitingWith(id string) int {
	return slices.IndexFunc(h.waiting, func(call wire.Call) bool { return call.ID == id })
}

func (h *history) readUser(parts []*jsonx.Value) {
	var said []*jsonx.Value
	for _, part := range parts {
		if result := part.Get("functionResponse"); result != nil {
			h.readResult(result)
		} else if converted := suitePart(part); converted != nil {
			said = append(said, converted)
		} else {
			h.leavePart(part)
		}
	}
	if len(said) > 0 {
		h.unsigned = false
		h.add(wire.Message{Role: "user"}, said)
	}
}

// add adds a message whose content is these parts of a suite's.
func (h *history) add(message wire.Message, parts []*jsonx.Value) {
	content := jsonx.NewArray(parts...)
	message.Text = wire.TextOf(content)
	if slices.ContainsFunc(parts, func(part *jsonx.Value) bool { return !isText(part) }) {
		message.Media = content
	}
	h.Messages = append(h.Messages, message)
}

func (h *history) readResult(result *jsonx.Value) {
	if result.Get("name").Str() == "" {
		h.leave(namelessResult)
	}
	response := cmp.Or(result.Get("response"), jsonx.NewObject())
	if !response.Is(jsonx.Object) {
		h.leave(bareResult)
	}
	output := response.Get("output")
	if len(response.Members) == 1 && (output.Is(jsonx.String) || output.Is(jsonx.Array)) {
		response = output
	}
	parts := []*jsonx.Value{suitePart(jsonx.Pair("text", jsonx.NewString(response.Plain())))}
	for _, part := range result.Get("parts").List() {
		if converted := suitePart(part); converted != nil {
			parts = append(parts, converted)
		}
	}
	h.add(wire.Message{Role: "tool", CallID: h.settle(result)}, parts)
}

// settle returns the id of the call that a result answers: the one with its id, or else the first with its name.
func (h *history) settle(result *jsonx.Value) string {
	i := h.waitingWith(result.Get("id").Str())
	if i < 0 {
		i = slices.IndexFunc(h.waiting, func(call wire.Call) bool { return call.Name == result.Get("name").Str() })
	}
	if i < 0 {
		return h.newID()
	}
	id := h.waiting[i].ID
	h.waiting = slices.Delete(h.waiting, i, i+1)
	return id
}
