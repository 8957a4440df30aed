// Package importer turns recorded traffic into a suite, and into a recording that replays it.
package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/conversation"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/output"
	"github.com/tooltrial/tooltrial/internal/recording"
	"github.com/tooltrial/tooltrial/internal/source"
	"github.com/tooltrial/tooltrial/suites"
)

// Job is an import.
type Job struct {
	Files []string
	// Out names the suite and Record, which may be empty, the recording. Force lets them be replaced.
	Out, Record string
	Force       bool
	// Sample, if above 0, is the most cases to keep.
	Sample int
	// Redact holds regular expressions.
	Redact []string
}

// Summary is what an import read and made.
type Summary struct {
	Exchanges, Cases, Merged, Unsampled int
	// Failing holds the ids of the cases whose recorded replies fail them.
	Failing []string
	// Skipped counts the exchanges left out, by reason. Problems holds the lines that could not be read.
	Skipped  map[string]int
	Problems []error
}

// Lines words the summary.
func (s *Summary) Lines() []string {
	lines := []string{fmt.Sprintf("read %s, and made %s", lexical.Count(s.Exchanges, "exchange"), lexical.Count(s.Cases, "case"))}
	add := func(n int, format string, noun string, args ...any) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf(format, append([]any{lexical.Count(n, noun)}, args...)...))
		}
	}
	add(s.Merged, "merged %s", "duplicate")
	add(s.Unsampled, "left %s out of the sample", "case")
	add(len(s.Failing), "the recorded reply itself fails %s: %s", "case", lexical.Some(s.Failing, 5))
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		add(s.Skipped[reason], "skipped %s: %s", "exchange", reason)
	}
	const shown = 5
	for _, problem := range s.Problems[:min(len(s.Problems), shown)] {
		lines = append(lines, "skipped "+problem.Error())
	}
	add(len(s.Problems)-shown, "skipped %s more that could not be read", "line")
	return lines
}

// Do writes the suite and the recording. The summary is not nil once the traffic has been read.
func (j *Job) Do(ctx context.Context) (*Summary, error) {
	masks, err := newRedactor(j.Redact)
	if err = errors.Join(err, j.check()); err != nil {
		return nil, err
	}
	summary := &Summary{Skipped: map[string]int{}}
	exchanges, err := readAll(j.Files, masks, summary)
	if err != nil {
		return nil, err
	}
	w := newWriter()
	cases := w.distinct(link(exchanges), summary)
	if j.Sample > 0 && j.Sample < len(cases) {
		summary.Unsampled, cases = len(cases)-j.Sample, spread(cases, j.Sample)
	}
	if summary.Cases = len(cases); len(cases) == 0 {
		return summary, errors.New("there is nothing to import")
	}
	text, err := w.suite(j.Out, cases)
	if err != nil {
		return summary, err
	}
	suite, err := suites.Parse(j.Out, text, nil)
	if err != nil {
		return summary, fmt.Errorf("the suite made from this traffic does not load, so nothing was written; --sample makes a smaller one:\n%w", err)
	}
	if err := output.WriteBytes(j.Out, text); err != nil {
		return summary, err
	}
	return summary, j.record(ctx, suite, cases, summary)
}

func (j *Job) check() error {
	if j.Sample < 0 {
		return errors.New("--sample cannot be negative")
	}
	if err := output.Guard([]string{j.Out, j.Record}, j.Files); err != nil || j.Force {
		return err
	}
	return output.Fresh("choose another name, or give --force to replace it", j.Out, j.Record)
}

// record runs the suite against the original replies, as our requests differ from the original bytes.
func (j *Job) record(ctx context.Context, suite *suites.Suite, cases []*chain, summary *Summary) (err error) {
	var file *recording.File
	if j.Record != "" {
		_ = os.Truncate(j.Record, 0) // it may not exist
		if file, err = recording.Extend(j.Record); err != nil {
			return err
		}
		defer file.Close()
	}
	for i, c := range suite.Cases {
		trial, err := play(ctx, c, cases[i].exchanges, file)
		if err != nil {
			return err
		}
		if trial.Status != runfile.Pass {
			summary.Failing = append(summary.Failing, c.ID)
		}
	}
	if file != nil {
		_, err = file.Finish(false)
	}
	return err
}

func play(ctx context.Context, c *suites.Case, exchanges []*exchange, file *recording.File) (*runfile.Trial, error) {
	model, keys := exchanges[0].model(), new(source.Source)
	if file != nil {
		if err := file.StoreSetup(recording.Setup{Model: *model, Case: c.ID, Seed: 1, Repeat: 1}, nil); err != nil {
			return nil, err
		}
	}
	player := conversation.Player{Ask: func(_ context.Context, q source.Question, _ bool) (*client.Answer, error) {
		if len(exchanges) == 0 {
			return nil, fmt.Errorf("the case %s asks for more replies than were recorded", c.ID)
		}
		answer := exchanges[0].answer
		if exchanges = exchanges[1:]; file == nil {
			return answer, nil
		}
		recorded := keys.Recorded(q)
		answer.ID, answer.Imported = lexical.Hash(recorded.Key(), answer.Body), true
		return answer, file.Store(recorded, answer)
	}}
	return player.Play(ctx, c, conversation.Setting{Model: model, Offered: c.Tools})
}
