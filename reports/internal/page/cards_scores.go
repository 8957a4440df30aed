package page

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
)

// cellCards links the shared tables that have a row for each cell, or for each outcome of a search.
func (in *Input) cellCards() []card {
	var cards []card
	for _, s := range in.Cells {
		trialsOf := in.cellTrials
		switch {
		case s.Table != nil && slices.Contains(s.Table.Head, "needed tools"):
			trialsOf = in.searchTrials
		case s.Table != nil && len(s.Table.Rows) != len(in.Summary.Cells):
			trialsOf = func(int, string) (filter, bool) { return nil, false }
		}
		cards = append(cards, cardOf(s, trialsOf))
	}
	return cards
}

func (in *Input) cellTrials(row int, head string) (filter, bool) {
	trials := in.ofColumn(column{Cell: &in.Summary.Cells[row]})
	switch head {
	case "trials", "pass", "calls made":
		return trials, true
	case "errors":
		return trials.with("status", "error"), true
	case "with calls":
		return trials.with("expects", "calls"), true
	case "no-call":
		return trials.with("expects", "no-call"), true
	}
	return trials.with("score", head), slices.Contains(analysis.ScoreNames[:], head)
}

// searchTrials follows the table's three rows for each cell.
func (in *Input) searchTrials(row int, head string) (filter, bool) {
	outcomes := []string{"passed", "failed", "missed"}
	at := row / len(outcomes)
	if at >= len(in.Summary.Retrieval) {
		return nil, false
	}
	each := in.Summary.Retrieval[at]
	trials := in.ofCount(each.Arm, each.ToolCount).onCurve(in.Summary.Header)
	return trials.with("search", outcomes[row%len(outcomes)]), head == "trials"
}

// answers returns a sweep's own, which stand with the verdict unless the choice of a design does.
func (in *Input) answers() []string {
	if len(in.Summary.Designs) > 0 {
		return nil
	}
	var answers []string
	for _, b := range in.Summary.Budgets {
		answers = append(answers, b.Answers()...)
	}
	return answers
}

// budgetCards follows the table's row for each count but the smallest.
func (in *Input) budgetCards() []card {
	var rows []filter
	for _, b := range in.Summary.Budgets {
		for _, c := range b.Counts {
			rows = append(rows, in.ofCount(b.Arm, c.ToolCount).onCurve(in.Summary.Header))
		}
	}
	cards := cardsOf(in.Budgets, len(rows), func(row int, head string) (filter, bool) {
		return rows[row], head == "change"
	})
	said := in.answers()
	for i := range cards {
		cards[i].Lines = slices.DeleteFunc(cards[i].Lines, func(line field) bool { return slices.Contains(said, line.Text) })
	}
	return slices.DeleteFunc(cards, func(c card) bool { return len(c.Rows)+len(c.Lines) == 0 })
}

func (in *Input) floorCards() []card {
	trialsOf := func(row int, head string) (filter, bool) {
		floor := in.Summary.Floors[row]
		trials := in.ofCount(floor.Arm, floor.ToolCount).with("tag", floor.Tag).with("suite", floor.Suite)
		return withScore(trials, floor.Score), head == "reached"
	}
	return cardsOf(in.Floors, len(in.Summary.Floors), trialsOf)
}

func withScore(trials filter, score string) filter {
	if score == analysis.ScoreNames[0] {
		return trials
	}
	return trials.with("score", score)
}

func (in *Input) designCards() []card {
	trialsOf := func(row int, head string) (filter, bool) {
		design := in.Summary.Designs[row]
		return effectTrials(in.ofDesign(design), head)
	}
	return cardsOf(in.Designs, len(in.Summary.Designs), trialsOf)
}

func (in *Input) ofDesign(d analysis.Design) filter {
	return in.ofCount(d.Arm, d.ToolCount).onCurve(in.Summary.Header)
}

// effectCards follows the table's two rows for each comparison: the baseline's, and the run's.
func (in *Input) effectCards() []card {
	if in.Summary.Baseline == nil {
		return nil
	}
	var rows []filter
	for _, c := range in.Summary.Baseline.Comparisons {
		if c.Effect != nil {
			rows = append(rows, ofBaseline(c.Base), in.ofArm(c.New).with("against", "baseline"))
		}
	}
	return cardsOf(in.Effects, len(rows), func(row int, head string) (filter, bool) {
		return effectTrials(rows[row], head)
	})
}

func effectTrials(trials filter, head string) (filter, bool) {
	if head == "change, points" {
		return trials.with("change", "flipped"), true
	}
	return trials, head == "pass"
}

// cardsOf links the tables that have the number of rows which trialsOf knows.
func cardsOf(sections []Section, rows int, trialsOf func(row int, head string) (filter, bool)) []card {
	var cards []card
	for _, s := range sections {
		cards = append(cards, cardOf(s, func(row int, head string) (filter, bool) {
			if len(s.Table.Rows) != rows {
				return nil, false
			}
			return trialsOf(row, head)
		}))
	}
	return cards
}
