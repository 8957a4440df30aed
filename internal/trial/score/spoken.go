package score

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// The marks that model families put around their reasoning, which a server with no reasoning parser leaves in the text.
const (
	thinkingWord   = `(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|inner_monologue)`
	opensThinking  = `<` + thinkingWord + `>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>`
	opensChannel   = `<\|channel\|?>(?:analysis|thought)`
	closesThinking = `</` + thinkingWord + `>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>`
	closesChannel  = `<channel\|>|(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final<\|message\|>`
)

var thinkingMark = lazy.Regexp(
	`(?i)(` + opensThinking + `|` + opensChannel + `)|` + closesThinking + `|` + closesChannel)

// Spoken returns a reply's text without the reasoning that some servers leave in it.
func Spoken(reply *wire.Reply) string {
	text := strings.TrimSpace(reply.Text)
	if filler().MatchString(text) {
		return ""
	}
	// A mark inside structured output is data.
	if !strings.ContainsAny(text, "<[◁") || jsonx.Valid([]byte(text)) {
		return text
	}
	var spoken strings.Builder
	from := 0 // where the text that is not yet sorted begins
	thinking := false
	for _, mark := range thinkingMark().FindAllStringSubmatchIndex(text, -1) {
		start, end := mark[0], mark[1]
		opens := mark[2] >= 0
		switch {
		case inBackticks(text, start, end):
		case opens && !thinking:
			spoken.WriteString(text[from:start])
			from = start
			thinking = true
		case opens: // reasoning may mention its own mark
		default:
			// With no block open, the chat template has opened one before the reply began.
			thinking = false
			from = end
		}
	}
	// A block that is never closed is reasoning to the end, unless a sentence only mentions the mark.
	if !thinking || endsMidLine(spoken.String()) {
		spoken.WriteString(text[from:])
	}
	return strings.TrimSpace(spoken.String())
}

func endsMidLine(text string) bool {
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]) != ""
}

// inBackticks reports whether a stretch of text is quoted as inline code, and nothing else with it.
func inBackticks(text string, start, end int) bool {
	return strings.HasSuffix(text[:start], "`") && !strings.HasSuffix(text[:start], "``") &&
		strings.HasPrefix(text[end:], "`")
}

// filler matches what gateways put in the place of an empty reply, so that the next request is valid.
var filler = lazy.Regexp(`(?i)^[\[(<](system: ?)?(empty|no (content|response|output|text)|blank)[^\n\])>]{0,80}[\])>]$`)

// OnlySpeaks reports whether a reply is an answer in words, and waits for no result.
func OnlySpeaks(reply *wire.Reply) bool { return !reply.Waits() && Spoken(reply) != "" }
