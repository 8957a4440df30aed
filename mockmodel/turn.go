package mockmodel

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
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

// clientsContext matches what MCP clients put before the user's words.
var clientsContext = lazy.Regexp(
	`(?s)^(<system-reminder>.*</system-reminder>|<session_context>.*</session_context>)\s*`)

func turnOf(messages []wire.Message) turn {
	var t turn
	for _, m := range messages {
		switch m.Role {
		case "user":
			newestFirst := t.prompt + "\n" + strings.Join(t.results, "\n") + "\n" + t.earlier
			t = turn{prompt: clientsContext().ReplaceAllString(m.Text, ""),
				earlier: phrase.Clip(newestFirst, maxPrompt)}
		case "assistant":
			t.made = append(t.made, m.Calls...)
			t.latest = m.Calls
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
