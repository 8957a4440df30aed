package reports

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// earlyScores is how many scores stand before the text columns. Later ones go last, so that no column moves.
const earlyScores = 5

// csv writes a row for each case in each cell.
func (r *Report) csv(w *bufio.Writer) error {
	out := csv.NewWriter(w)
	// A failed write shows in Error, after the flush.
	_ = out.Write(slices.Concat(
		[]string{"suite", "case", "model", "variant", "tool_count", "status", "trials", "errors"},
		tally.ScoreNames[:earlyScores],
		[]string{"fault", "message", "tags", "prompt", "partial"},
		tally.ScoreNames[earlyScores:],
	))
	for row := range r.summary.Rows() {
		_ = out.Write(r.csvRecord(row))
	}
	out.Flush()
	return out.Error()
}

func (r *Report) csvRecord(row summary.Row) []string {
	place := []string{
		inert(row.Case.Suite),
		inert(row.Case.ID),
		inert(row.Cell.Model),
		inert(row.Cell.Variant),
		strconv.Itoa(row.Cell.ToolCount),
		string(row.Status()),
		strconv.Itoa(row.Trials()),
		strconv.Itoa(row.Errors),
	}
	var rates []string
	for _, score := range row.Scores {
		rate := ""
		if score.Repeats > 0 {
			rate = strconv.FormatFloat(score.Rate(), 'g', 6, 64)
		}
		rates = append(rates, rate)
	}
	details := []string{
		inert(row.Reason.Kind),
		inert(row.Reason.Message),
		inert(strings.Join(row.Case.Tags, " ")),
		inert(phrase.Clip(row.Case.Prompt, 300)),
		strconv.FormatBool(r.Verdict.Partial),
	}
	return slices.Concat(place, rates[:earlyScores], details, rates[earlyScores:])
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	text = phrase.Printable(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
		return "'" + text
	}
	return text
}
