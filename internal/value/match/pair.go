package match

import (
	"slices"
)

// Pair finds a largest pairing of left things with distinct right things, and
// returns each left thing's partner, or -1. Taking the first fit would miss pairings that exist.
func Pair(left, right int, fits func(l, r int) bool) []int {
	p := pairing{
		test:     fits,
		answers:  make([]answer, left*right),
		partners: slices.Repeat([]int{unpaired}, left),
		owners:   slices.Repeat([]int{unpaired}, right),
		tried:    make([]bool, right),
	}
	for l := range left {
		clear(p.tried)
		p.place(l)
	}
	return p.partners
}

const unpaired = -1

// pairing is a search for augmenting paths (Kuhn's algorithm).
type pairing struct {
	test func(l, r int) bool
	// answers keeps what test said, since one test may compare two large values.
	answers []answer
	// partners is indexed by left things, owners and tried by right ones.
	partners, owners []int
	tried            []bool
}

type answer struct{ asked, fits bool }

func (p *pairing) fits(l, r int) bool {
	known := &p.answers[l*len(p.owners)+r]
	if !known.asked {
		*known = answer{asked: true, fits: p.test(l, r)}
	}
	return known.fits
}

// place finds l a partner: a free one if any fits, or else one whose owner can move to another.
func (p *pairing) place(l int) bool {
	for r, owner := range p.owners {
		if owner == unpaired && p.fits(l, r) {
			p.join(l, r)
			return true
		}
	}
	for r, owner := range p.owners {
		if owner == unpaired || p.tried[r] || !p.fits(l, r) {
			continue
		}
		p.tried[r] = true
		moved := p.place(owner)
		if moved {
			p.join(l, r)
			return true
		}
	}
	return false
}

func (p *pairing) join(l, r int) {
	p.partners[l] = r
	p.owners[r] = l
}
