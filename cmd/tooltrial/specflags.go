package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// specFlags fill in a spec. Counts are parsed later, so that all mistakes are reported at once.
type specFlags struct {
	*runfile.Spec
	counts []string
}

func (s *specFlags) parse() (err error) {
	s.Counts, err = parseCounts(s.counts)
	return err
}

// selection adds the flags that choose cases.
func (s *specFlags) selection(f *pflag.FlagSet) {
	f.StringArrayVar(&s.Cases, "case", nil, "only the cases whose ids match this `GLOB`; repeatable")
	f.StringSliceVar(&s.Tags, "tag", nil, "only the cases with this `TAG`; repeatable")
}

// draw adds the flags that say how many tools are offered, and which.
func (s *specFlags) draw(command *cobra.Command, countsUsage string) {
	command.Flags().StringSliceVar(&s.counts, "counts", nil, countsUsage)
	choice(command, &s.Pick, "pick", "", "which tools are added first: random (the default) or similar",
		"random", "similar")
	choice(command, &s.Draw, "draw", "",
		"own (the default) draws tools for each case; shared draws once a repeat, so a prompt cache serves the list",
		"own", "shared")
}

func (s *specFlags) seed(f *pflag.FlagSet) {
	f.Var(seed{s.Spec}, "seed", "seeds the choice and order of tools (default the baseline's, else 1)")
}

type seed struct{ into *runfile.Spec }

func (s seed) Type() string   { return "number" }
func (s seed) String() string { return strconv.FormatInt(s.into.Seed, 10) }

func (s seed) Set(text string) (err error) {
	s.into.SeedGiven = true
	s.into.Seed, err = strconv.ParseInt(text, 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a whole number", text)
	}
	return nil
}

// repeats is a count, or the word auto.
type repeats struct{ into *runfile.Spec }

func (r repeats) Type() string { return "int" }

func (r repeats) String() string {
	if r.into.Auto != nil {
		return "auto"
	}
	return strconv.Itoa(r.into.Repeat)
}

func (r repeats) Set(text string) error {
	r.into.Repeat = 0
	r.into.Auto = nil
	if strings.EqualFold(text, "auto") {
		r.into.Auto = new(runfile.Auto)
	} else if err := (positive{&r.into.Repeat}).Set(text); err != nil {
		return fmt.Errorf("%w, or auto", err)
	}
	return nil
}

// parseCounts reads tool counts, each a number or "all".
func parseCounts(texts []string) ([]int, error) {
	var counts []int
	for _, text := range texts {
		word := strings.TrimSpace(text)
		if word == "" {
			continue
		}
		count, err := strconv.Atoi(word)
		if strings.EqualFold(word, "all") {
			count = plan.All
		} else if err != nil || count < 1 {
			return nil, fmt.Errorf("--counts: %q is neither a whole number from 1 nor \"all\"", text)
		}
		counts = append(counts, count)
	}
	return counts, nil
}

func parseShard(text string) (shard runfile.Shard, err error) {
	if text == "" {
		return shard, nil
	}
	index, of, _ := strings.Cut(text, "/")
	shard.Index, _ = strconv.Atoi(index)
	shard.Of, _ = strconv.Atoi(of)
	if shard.Index < 1 || shard.Index > shard.Of {
		return shard, fmt.Errorf("--shard %s: want I/N with I from 1 to N, as in 2/3", text)
	}
	return shard, nil
}
