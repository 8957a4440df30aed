package vet

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// nearShare is the share of their terms that two prompts have in common where one is a copy of the other.
	nearShare = 0.7
	// comparedPerTerm keeps the time linear where thousands of prompts are made of the same few words.
	comparedPerTerm = 200
)

// Seen holds the prompts that a suite has. Its zero value is ready.
type Seen struct {
	// wordings holds each prompt by its terms in order.
	wordings map[string]string
	holders  map[labelledTerm][]*seenPrompt
}

type labelledTerm struct{ label, term string }

type seenPrompt struct {
	text  string
	terms []string
}

// Add notes a prompt. Prompts with the same label expect the same tools.
func (s *Seen) Add(text, label string) {
	if s.wordings == nil {
		s.wordings = map[string]string{}
		s.holders = map[labelledTerm][]*seenPrompt{}
	}
	s.wordings[wording(text)] = text
	prompt := &seenPrompt{text: text, terms: distinctTerms(text)}
	for _, term := range prompt.terms {
		key := labelledTerm{label, term}
		s.holders[key] = append(s.holders[key], prompt)
	}
}

// Twin returns a prompt that this one repeats: one with the same wording, or one with the same label, nearly the same
// words, and all of this one's values. Prompts that differ in a value or in their tool test different things.
func (s *Seen) Twin(text, label string, values []string) (twin string, found bool) {
	if twin, found := s.wordings[wording(text)]; found {
		return twin, true
	}
	own := distinctTerms(text)
	valueTerms := terms(strings.Join(values, " "))
	needed := slices.DeleteFunc(slices.Clone(own), func(term string) bool {
		return !hasDigit(term) && !slices.Contains(valueTerms, term) && !slices.Contains(telling, term)
	})
	for _, term := range s.rarest(label, own) {
		holders := s.holders[labelledTerm{label, term}]
		for _, other := range holders[max(len(holders)-comparedPerTerm, 0):] {
			if other.has(needed) == len(needed) && other.isNear(own) {
				return other.text, true
			}
		}
	}
	return "", false
}

// rarest returns so many of a prompt's terms that a near copy cannot lack them all.
func (s *Seen) rarest(label string, own []string) []string {
	holders := func(term string) int { return len(s.holders[labelledTerm{label, term}]) }
	byRarity := slices.Clone(own)
	slices.SortStableFunc(byRarity, func(a, b string) int { return cmp.Compare(holders(a), holders(b)) })
	mayLack := int((1 - nearShare) * float64(len(own)))
	return byRarity[:min(mayLack+1, len(own))]
}

func (p *seenPrompt) has(wanted []string) int {
	count := 0
	for _, term := range wanted {
		if _, found := slices.BinarySearch(p.terms, term); found {
			count++
		}
	}
	return count
}

func (p *seenPrompt) isNear(other []string) bool {
	shared := p.has(other)
	return float64(shared) >= nearShare*float64(len(p.terms)+len(other)-shared)
}

// wording is the same for prompts that differ only in punctuation, letter case, endings and the commonest words.
func wording(text string) string {
	// Too few terms do not tell "How are you?" from "What is it?".
	const enough = 2
	if found := terms(text); len(found) >= enough {
		return strings.Join(found, " ")
	}
	return cmp.Or(strings.Join(stems(text), " "), text)
}

func distinctTerms(text string) []string {
	found := terms(text)
	slices.Sort(found)
	return slices.Compact(found)
}
