package mockmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// turn is the user's last message and what has happened since.
type turn struct {
	prompt string
	// earlier is the rest of the conversation, in which an argument may have been given.
	earlier string
	// made holds the calls since the prompt, and latest those of the last reply.
	made, latest []wire.Call
	results      []string
}

// maxPrompt is how many characters of a message the mock reads.
const maxPrompt = 4000

func turnOf(messages []wire.Message) turn {
	var t turn
	for _, m := range messages {
		switch m.Role {
		case "user":
			t = turn{prompt: m.Text, earlier: phrase.Clip(t.prompt+"\n"+strings.Join(t.results, "\n")+"\n"+t.earlier, maxPrompt)}
		case "assistant":
			t.made, t.latest = append(t.made, m.Calls...), m.Calls
		case "tool":
			t.results = append(t.results, m.Text)
		}
	}
	return t
}

func (t turn) summary() string {
	if len(t.results) == 0 {
		return ""
	}
	return "Here is what I found: " + strings.Join(t.results, "; ")
}

func (s *server) answer(in *wire.Incoming, tools []*offered, l luck) *wire.Outgoing {
	out, t := &wire.Outgoing{To: in}, turnOf(in.Messages)
	if s.Script != nil {
		out.Text, out.Calls = s.Script.answer(t, tools)
	} else {
		t.prompt = phrase.Clip(t.prompt, maxPrompt)
		out.Calls = decide(in, t, tools)
	}
	if l.wrong && len(tools) > 0 {
		out.Text, out.Calls = "", blunder(out.Calls, t, tools, l.pick)
	}
	switch {
	case len(out.Calls) > 0 || s.Script != nil:
	case in.Format.Exists():
		out.Text = fill(tool.SchemaOf(formatOf(in)).Node, clue{text: t.prompt, context: strings.Join(t.results, "\n")}).String()
	default:
		out.Text = cmp.Or(t.summary(), "None of my tools fits that, so I have not called one.")
	}
	return out
}

func blunder(calls []wire.Call, t turn, tools []*offered, pick uint64) []wire.Call {
	others := slices.DeleteFunc(slices.Clone(tools), func(o *offered) bool { return len(calls) > 0 && o.Name == calls[0].Name })
	wrong := wire.Call{Name: "no_such_tool", Arguments: "{}"}
	if len(others) > 0 {
		wrong = others[pick%uint64(len(others))].call(clue{text: phrase.Clip(t.prompt, maxPrompt)})
	}
	return append([]wire.Call{wrong}, calls[min(1, len(calls)):]...)
}

// decide returns the calls that the prompt asks for and that have not been made yet.
func decide(in *wire.Incoming, t turn, tools []*offered) []wire.Call {
	forced := wire.Forces(in.ToolChoice)
	if in.ToolChoice == "none" || len(tools) == 0 {
		return nil
	}
	whole := clue{text: t.prompt, context: t.earlier}
	if forced && in.ToolChoice != "required" {
		return []wire.Call{find(tools, in.ToolChoice).call(whole)}
	}
	ranking, done := newRanking(tools, t.prompt), len(t.made)
	for _, stage := range sequence.Split(t.prompt, maxClauses) {
		calls := ranking.calls(stage, strings.Join(append(t.results, t.prompt, t.earlier), "\n"))
		if done >= len(calls) {
			done -= len(calls)
			continue
		}
		if calls = calls[done:]; in.Parallel != nil && !*in.Parallel {
			return calls[:1]
		}
		return calls
	}
	if forced {
		best, _ := ranking.best(t.prompt)
		return []wire.Call{best.call(whole)}
	}
	return nil
}

const maxClauses = 16

var (
	// sequence parts what must wait for a result, and conjunction what can be done at once.
	sequence    = regexp.MustCompile(`(?i)[,.;]?\s+(?:and )?(?:then|after that|afterwards),?\s|[，。；]?(?:然后|之后再|接着)`)
	conjunction = regexp.MustCompile(`(?i)[,;]?\s+(?:and also|and|also|as well as|plus)\s|[;；]|[.?!]\s+|[。？！]|，?(?:并且|同时|另外|顺便|还有|以及|并|再)`)
	sibling     = regexp.MustCompile(`(\p{Lu}[\p{L}\d-]*(?: \p{Lu}\p{L}+)*|\S+@\S+\w)((?:, (?:\p{Lu}[\p{L}\d-]*(?: \p{Lu}\p{L}+)*|\S+@\S+\w))*),? (?:and|和) ?(?:(?:in|of|for|to) )?(\p{Lu}[\p{L}\d-]*(?: \p{Lu}\p{L}+)*|\S+@\S+\w)|(\p{Han}{2}|[A-Z]+-?\d+) ?((?:、(?:\p{Han}{2}|[A-Z]+-?\d+))*)[和与跟] ?(\p{Han}{2}|[A-Z]+-?\d+)`)
)

// calls splits a request into the things that it asks for, and makes a call of each.
func (r *ranking) calls(request, context string) []wire.Call {
	var calls []wire.Call
	for _, clause := range r.clauses(request) {
		best, fits := r.best(clause)
		if !fits {
			continue
		}
		for _, text := range eachSibling(best, clause) {
			if call := best.call(clue{text: text, context: context}); !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// clauses cuts a request wherever what follows asks for a tool by itself.
func (r *ranking) clauses(request string) []string {
	var clauses []string
	start, cuts := 0, conjunction.FindAllStringIndex(request, maxClauses)
	for i, cut := range cuts {
		end := len(request)
		if i+1 < len(cuts) {
			end = cuts[i+1][0]
		}
		_, before := r.best(request[start:cut[0]])
		if _, after := r.best(request[cut[1]:end]); before && after {
			clauses, start = append(clauses, request[start:cut[0]]), cut[1]
		}
	}
	return append(clauses, request[start:])
}

// eachSibling turns "in Paris and Rome" into a text for each, unless the tool takes a list.
func eachSibling(t *offered, text string) []string {
	at := sibling.FindStringSubmatchIndex(text)
	if at == nil || t.takesList() {
		return []string{text}
	}
	var texts []string
	for group := 2; group < len(at); group += 2 {
		if at[group] < 0 {
			continue
		}
		for name := range strings.FieldsFuncSeq(text[at[group]:at[group+1]], func(r rune) bool { return r == ',' || r == '、' }) {
			texts = append(texts, text[:at[0]]+strings.TrimSpace(name)+text[at[1]:])
		}
	}
	return texts
}
