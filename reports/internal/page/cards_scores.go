package page

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// scoreCards leaves out the model's column where the heading has named the only one.
func (in *Input) scoreCards() []card {
	cards := slices.Concat(in.budgetCards(), in.cellCards(), in.floorCards())
	for i, c := range cards {
		if in.hasOneArm() && slices.Index(c.Head, "model") == 0 {
			cards[i].dropColumn(0)
		}
	}
	return cards
}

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
	case "trials", "pass":
		return trials, true
	case "errors":
		return trials.with("status", "error"), true
	case "with calls":
		return trials.with("expects", "calls"), true
	case "no-call":
		return trials.with("expects", "no-call"), true
	}
	return trials.with("score", head), slices.Contains(tally.ScoreNames[:], head)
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

// budgetCards follows the table's row for each count but the smallest.
func (in *Input) budgetCards() []card {
	var rows []filter
	for _, b := range in.Summary.Budgets {
		for _, c := range b.Counts {
			rows = append(rows, in.ofCount(b.Arm, c.ToolCount).onCurve(in.Summary.Header))
		}
	}
	cards := cardsOf(in.Budgets, len(rows), func(row int, head string) (filter, bool) {
		how, linked := map[string]string{"lost": "broke", "won": "healed", "change": "flipped"}[head]
		return rows[row].with("against", "smallest").with("change", how), linked
	})
	for i := range cards {
		c := &cards[i]
		if len(c.Rows) > 0 && len(c.Lines) > 0 {
			c.Lines[len(c.Lines)-1].Text += " Lost and won count cases. " + changeIntervals
		}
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
	if score == tally.ScoreNames[0] {
		return trials
	}
	return trials.with("score", score)
}

func (in *Input) designCards() []card {
	trialsOf := func(row int, head string) (filter, bool) {
		design := in.Summary.Designs[row]
		return effectTrials(in.ofDesign(design).with("against", in.againstRun()), head)
	}
	return noted(cardsOf(in.Designs, len(in.Summary.Designs), trialsOf), changeIntervals)
}

func (in *Input) ofDesign(d compare.Design) filter {
	return in.ofCount(d.Arm, d.ToolCount).onCurve(in.Summary.Header)
}

// effectCards finds each row's trials by the arm that it names.
func (in *Input) effectCards() []card {
	if in.Summary.Baseline == nil {
		return nil
	}
	byName := map[string]filter{}
	for _, c := range in.Summary.Baseline.Comparisons {
		byName[c.Base.String()+" (baseline)"] = ofBaseline(c.Base)
		byName[c.New.String()] = in.ofArm(c.New).with("against", "baseline")
	}
	var cards []card
	for _, s := range in.Effects {
		cards = append(cards, cardOf(s, func(row int, head string) (filter, bool) {
			named, known := byName[s.Table.Rows[row][0]]
			trials, linked := effectTrials(named, head)
			return trials, known && linked
		}))
	}
	return noted(cards, changeIntervals)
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
