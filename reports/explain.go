package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/transcript"
)

// Explain words a trial as a test failure does: the prompt, what was wanted under its variant,
// its searches, what came and each fault. c may be nil, and only what the trial holds is then shown.
func Explain(c *runfile.Case, t *runfile.Trial) string {
	c = cmp.Or(c, &runfile.Case{})
	var text strings.Builder
	line := func(label, content string) { text.WriteString(labelled(label, phrase.Clip(content, 600))) }
	line("prompt", c.Prompt)
	for _, turn := range transcript.Of(c, t) {
		if turn.Last || turn.Role != "want" && !t.Independent {
			line(turn.Role, turn.Text)
		}
	}
	for _, fault := range t.Faults {
		where := ""
		if len(breakdown.Steps(c, t.Variant)) > 1 {
			where = fmt.Sprintf(" in step %d", fault.Step+1)
		}
		line("fault", string(fault.Kind)+where+": "+fault.Message)
	}
	if t.Error != nil {
		message, printed := cutOutput(t.Error.Kind, t.Error.Message)
		line("error", t.Error.Kind+": "+message)
		text.WriteString(printed)
	}
	return text.String()
}

// cutOutput parts an error's message from the lines that a program printed, which it lays out.
func cutOutput(kind, whole string) (message, printed string) {
	if kind != runfile.ProgramFailed {
		return whole, ""
	}
	message, output, _ := strings.Cut(whole, "\n")
	for line := range strings.Lines(output) {
		printed += labelled("", "| "+strings.TrimSuffix(line, "\n"))
	}
	return message, printed
}
