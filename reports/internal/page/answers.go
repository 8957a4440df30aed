package page

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// answer is one of a sweep's two, with the question that it answers.
type answer struct {
	Question string
	Pieces   []piece
}

// piece is a finding, and the grounds or the reservations that follow it.
type piece struct{ Finding, Grounds string }

var grounds = lazy.Regexp(` \([^)]*\)[,.]?|; .*`)

func piecesOf(text string) []piece {
	var pieces []piece
	done := 0
	for _, span := range grounds().FindAllStringIndex(text, -1) {
		pieces = append(pieces, piece{text[done:span[0]], text[span[0]:span[1]]})
		done = span[1]
	}
	return append(pieces, piece{Finding: text[done:]})
}

// answerSentences returns a sweep's answers, which stand with the verdict unless the choice of a design does.
func (in *Input) answerSentences() []string {
	if len(in.Summary.Designs) > 0 {
		return nil
	}
	var sentences []string
	for _, b := range in.Summary.Budgets {
		sentences = append(sentences, b.Answers()...)
	}
	return sentences
}

// answers takes the sentences apart, so that the finding can stand out. It drops only the name of a lone arm.
func (in *Input) answers() []answer {
	var answers []answer
	for _, sentence := range in.answerSentences() {
		if in.hasOneArm() {
			if rest, named := strings.CutPrefix(sentence, in.Summary.Budgets[0].Arm.String()+", "); named {
				sentence = wording.Capital(rest)
			}
		}
		question, rest, _ := strings.Cut(sentence, ": ")
		answers = append(answers, answer{question, piecesOf(rest)})
	}
	return answers
}
