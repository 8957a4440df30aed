package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// thread ties a Responses request to the turns that the server has stored for it.
type thread struct {
	// id is the response's own. The request continues the response previous, or the conversation, or neither.
	id, previous, conversation string
	created                    int64
}

func threadOf(in *wire.Incoming, response gjson.Result) thread {
	conversation := in.Params["conversation"]
	// The copies let go of the bodies that the texts are parts of.
	return thread{
		id:           strings.Clone(response.Get("id").Str),
		previous:     strings.Clone(in.Previous),
		conversation: strings.Clone(cmp.Or(conversation.Str, conversation.Get("id").Str)),
		created:      response.Get("created_at").Int(),
	}
}

// storedTurn is an exchange that a server keeps. Its entry is nil if it was skipped.
type storedTurn struct {
	thread
	entry *entry
	// earlier is the turn that it continues, until their messages have been joined.
	earlier *storedTurn
	// lost is set when its messages are not all known, and repeated when it is a conversation's turn logged again.
	lost, repeated bool
}

// repeats reports whether two turns are one, as where logs overlap.
func (t *storedTurn) repeats(other *storedTurn) bool {
	return t.thread == other.thread && t.entry != nil && other.entry != nil && t.entry.whole == other.entry.whole
}

// history holds the stored turns, so that the requests which continue them can be written out.
type history struct {
	turns []*storedTurn
	byID  map[string]*storedTurn
}

func newHistory() history { return history{byID: map[string]*storedTurn{}} }

func (h *history) add(e *entry, t thread) {
	if t == (thread{}) {
		return
	}
	turn := &storedTurn{thread: t, entry: e, lost: e == nil}
	h.turns = append(h.turns, turn)
	if h.byID[t.id] == nil {
		h.byID[t.id] = turn
	}
}

// connect gives each turn the one that it continues. It returns the first turn of each conversation.
func (h *history) connect() (openers []*storedTurn) {
	slices.SortStableFunc(h.turns, func(a, b *storedTurn) int { return cmp.Compare(a.created, b.created) })
	latest := map[string]*storedTurn{}
	for _, turn := range h.turns {
		last := latest[turn.conversation]
		switch {
		case turn.previous != "":
			turn.earlier = h.byID[turn.previous]
			turn.lost = turn.lost || turn.earlier == nil
		case turn.conversation == "":
			continue
		case turn.id != "" && h.byID[turn.id] != turn && h.byID[turn.id].repeats(turn):
			turn.repeated = true
			continue
		case last == nil:
			openers = append(openers, turn)
		default:
			turn.earlier = last
		}
		if turn.conversation != "" {
			latest[turn.conversation] = turn
		}
	}
	return openers
}

// resolveAll writes out every request that continues stored turns, and drops those whose turns the traffic lacks.
func (r *reader) resolveAll() error {
	for _, opener := range r.history.connect() {
		if err := r.checkOpener(opener); err != nil {
			return err
		}
	}
	lost := map[*entry]bool{}
	repeated := map[*entry]bool{}
	for _, turn := range r.history.turns {
		if err := r.resolve(turn); err != nil {
			return err
		}
		if turn.lost {
			lost[turn.entry] = true
		}
		if turn.repeated {
			repeated[turn.entry] = true
		}
	}
	const reason = "they continue a stored response or conversation that the traffic does not hold"
	r.drop(reason, func(e *entry) bool { return lost[e] })
	r.drop("they repeat a turn of a stored conversation", func(e *entry) bool { return repeated[e] })
	return nil
}

// checkOpener gives up a conversation that was under way before the traffic began, as far as that shows.
func (r *reader) checkOpener(turn *storedTurn) error {
	if turn.lost {
		return nil
	}
	x, err := r.store.load(turn.entry.ticket)
	if err != nil {
		return err
	}
	stem, tail := x.split()
	turn.lost = len(stem) == 0 && slices.ContainsFunc(tail, func(m wire.Message) bool { return m.Role == "tool" })
	if !turn.lost {
		r.summary.Changed["they open a stored conversation, which is taken to have been empty before"]++
	}
	return nil
}

func (r *reader) resolve(turn *storedTurn) error {
	earlier := turn.earlier
	if earlier == nil || turn.lost {
		return nil
	}
	// Lost until it is joined, so that ids which lead in a circle stay so.
	turn.earlier = nil
	turn.lost = true
	if err := r.resolve(earlier); err != nil || earlier.lost {
		return err
	}
	turn.lost = false
	before, err := r.store.load(earlier.entry.ticket)
	if err != nil {
		return err
	}
	x, err := r.store.load(turn.entry.ticket)
	if err != nil {
		return err
	}
	// The server keeps every item of the earlier request, system messages too, but not its instructions.
	_, inherited := before.splitInstructions()
	instructions, added := x.splitInstructions()
	x.messages = slices.Concat(instructions, inherited, []wire.Message{before.turn()}, added)
	return r.keep(turn.entry, x)
}

func (x *exchange) splitInstructions() (instructions, rest []wire.Message) {
	if x.instructed {
		return x.messages[:1], x.messages[1:]
	}
	return nil, x.messages
}
