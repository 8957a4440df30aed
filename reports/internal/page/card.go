package page

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
)

// maxRows is the most rows that a table of the overview lists.
const maxRows = 20

// What an interval is about, said under each table that has one.
const (
	changeIntervals = "Brackets hold 95% intervals for these cases."
	rateIntervals   = "Brackets hold 95% intervals for prompts like these."
)

// field is a text that may be a link.
type field struct{ Text, Link string }

func plain(text string) field { return field{Text: text} }

// Tone is "good" or "bad" for a word that gives an outcome, and else empty.
func (f field) Tone() string {
	switch f.Text {
	case compare.Better, compare.Holds:
		return "good"
	case compare.Worse, sweep.Drops, "FAILS":
		return "bad"
	}
	return ""
}

// count links a number to its trials, unless there are none.
func (f filter) count(n int) field {
	if n == 0 {
		return plain("0")
	}
	return f.field(strconv.Itoa(n))
}

// card is a section of the overview.
type card struct {
	Title string
	// Labels is the number of leading columns that hold words. The rest hold figures.
	Labels int
	Head   []string
	Rows   [][]field
	// More says what is left out, and leads to it.
	More  field
	Diff  string
	Lines []field
}

func newCard(title string, labels int, head ...string) *card {
	return &card{Title: title, Labels: labels, Head: head}
}

func (c *card) add(fields ...field) { c.Rows = append(c.Rows, fields) }

// first returns the items for which a card has room, and makes the card lead to the rest.
func first[T any](c *card, items []T, restLink string) []T {
	if len(items) <= maxRows {
		return items
	}
	c.More = field{Text: fmt.Sprintf("… and %d more, of %d", len(items)-maxRows, len(items)), Link: restLink}
	return items[:maxRows]
}

// filled drops the cards that have nothing to say, and the columns that no row fills.
func filled(cards ...*card) []card {
	var kept []card
	for _, c := range cards {
		if len(c.Rows) > 0 || len(c.Lines) > 0 || c.Diff != "" {
			c.dropEmptyColumns()
			kept = append(kept, *c)
		}
	}
	return kept
}

func (c *card) dropEmptyColumns() {
	for column := range slices.Backward(c.Head) {
		if !slices.ContainsFunc(c.Rows, func(row []field) bool { return row[column].Text != "" }) {
			c.dropColumn(column)
		}
	}
}

func (c *card) dropColumn(column int) {
	c.Head = slices.Delete(c.Head, column, column+1)
	for i, row := range c.Rows {
		c.Rows[i] = slices.Delete(row, column, column+1)
	}
	if column < c.Labels {
		c.Labels--
	}
}

// noted ends the first line under each table with a sentence.
func noted(cards []card, sentence string) []card {
	for _, c := range cards {
		if len(c.Lines) > 0 {
			c.Lines[0].Text += " " + sentence
		}
	}
	return cards
}

// Wide reports whether a card needs a row to itself.
func (c card) Wide() bool { return len(c.Head) > 4 }

// blanks are the texts of a shared table that have no trials behind them.
var blanks = []string{"", "–", "0"}

// cardOf turns a shared section into a card. trialsOf gives the trials behind a figure, by its row and its column's
// head, and false for one that has none of its own.
func cardOf(s Section, trialsOf func(row int, head string) (filter, bool)) card {
	c := card{Title: s.Title}
	for _, line := range s.Lines {
		c.Lines = append(c.Lines, plain(line))
	}
	if s.Table == nil {
		return c
	}
	c.Labels = s.Table.Labels
	c.Head = slices.Clone(s.Table.Head)
	for row, texts := range s.Table.Rows {
		var fields []field
		for column, text := range texts {
			each := plain(text)
			if trials, linked := trialsOf(row, c.Head[column]); linked && !slices.Contains(blanks, text) {
				each.Link = trials.link()
			}
			fields = append(fields, each)
		}
		c.add(fields...)
	}
	return c
}
