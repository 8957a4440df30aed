package tune

import (
	"fmt"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// The verdicts on a tuning. Undecided is for one that a limit or a missing answer stopped.
const (
	Better        = "better"
	NotBetter     = "not_better"
	NothingToTune = "nothing_to_tune"
	Undecided     = "undecided"
)

var headings = map[string]string{
	Better: "BETTER", NotBetter: "REJECTED", NothingToTune: "NOTHING TO TUNE", Undecided: "UNDECIDED",
}

// Tuned is what came of a tuning.
type Tuned struct {
	diagnose.Subject
	Writer  string `json:"writer"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// Search is flattered by the choice of the best rewrite. HeldOut is not, and is nil where nothing was judged.
	Search  Change   `json:"search"`
	HeldOut *HeldOut `json:"held_out"`
	// Rewritten holds the suite's names of the tools that changed, and Renamed any new names, as a design has them.
	Rewritten []string     `json:"rewritten"`
	Renamed   *jsonx.Value `json:"renamed,omitzero"`
	// Refused says what was not even tried, and why.
	Refused  []string  `json:"refused,omitempty"`
	Overlaps []Overlap `json:"overlaps,omitempty"`
	// Warnings are those that a run of the design gives.
	Warnings []string `json:"warnings,omitempty"`
	// Trials counts those of the model under test, in the rounds that were finished.
	Trials int `json:"trials"`
	// Out is the variant's file, once that is written.
	Out string `json:"out,omitempty"`

	changes draft
}

// Change is the passes before and after a rewrite.
type Change struct {
	Before diagnose.Count `json:"before"`
	After  diagnose.Count `json:"after"`
}

// HeldOut is the change on the cases that judge.
type HeldOut struct {
	Change
	// P is the one-sided p of the test over all cases, in the direction of their change.
	P        float64         `json:"p"`
	Decision decide.Decision `json:"decision,omitempty"`
	// Of so many Cases, some Gained and some Lost as written. The other counts are across variations.
	Cases   int `json:"cases"`
	Gained  int `json:"gained"`
	Lost    int `json:"lost"`
	Healed  int `json:"healed"`
	Broke   int `json:"broke"`
	Fragile int `json:"fragile"`
}

// Write words the outcome.
func (t *Tuned) Write(w io.Writer) error {
	var lines []string
	say := func(format string, args ...any) {
		lines = append(lines, phrase.Printable(fmt.Sprintf(format, args...)))
	}
	for _, e := range t.changes {
		e.describe(say)
	}
	for _, rename := range t.Renamed.Fields() {
		say("%s is renamed to %s", rename.Key, rename.Value.Text)
	}
	for _, o := range t.Overlaps {
		o.describe(say)
	}
	say("%s, rewritten by %s, in %s", t.Subject, t.Writer, phrase.Count(t.Trials, "trial"))
	if t.Search.Before.Repeats > 0 {
		say("search cases:   %s passed before, %s after", t.Search.Before, t.Search.After)
	}
	if h := t.HeldOut; h != nil {
		say("held-out cases: %s passed before, %s after; of %d cases, %d gained and %d lost",
			h.Before, h.After, h.Cases, h.Gained, h.Lost)
		say("across wordings: %d healed, %d broke, %d fragile (p = %.2g over all cases)",
			h.Healed, h.Broke, h.Fragile, h.P)
	}
	say("%s: %s", headings[t.Verdict], t.Reason)
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

func (e edit) describe(say func(string, ...any)) {
	compare := func(name, before, after string) {
		if before != after {
			say("%s", name)
			say("  - %s", before)
			say("  + %s", after)
		}
	}
	worded := e.worded()
	compare(worded.Name, e.original.Description, worded.Description)
	original := tool.SchemaOf(e.original).Source()
	schema.Walk(tool.SchemaOf(worded).Source(), func(sub *jsonx.Value, pointer string, _ int) {
		label := strings.NewReplacer("/properties/", ".", "/items", "[]").Replace(pointer)
		compare(worded.Name+label, original.At(pointer+"/description").Str(), sub.Get("description").Str())
	})
}

func (o Overlap) describe(say func(string, ...any)) {
	say("%s and %s may overlap too much for words to part them: each was called for the other "+
		"(%d and %d times), and no rewrite halved that. Consider merging them.",
		o.Tools[0], o.Tools[1], o.Confused[1], o.Confused[0])
	if o.Sketch != nil {
		say("This design, which is untested, is a start; save it for run --variant merged=FILE:")
		say("  %s", o.Sketch)
	}
}
