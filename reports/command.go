package reports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gobwas/glob"
	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// flags are those of the command that made a run, each with its value if it has one. Secrets are withheld already.
type flags [][]string

func flagsOf(h *runfile.Header) flags {
	var all flags
	words := h.Command[min(len(h.Command), 2):]
	for len(words) > 0 {
		// A switch stands alone or holds its "=false".
		size := min(len(words), 2)
		if words[0] == "--stream" || strings.Contains(words[0], "=") {
			size = 1
		}
		all = append(all, words[:size])
		words = words[size:]
	}
	// A replay takes from its recording what a live run may have taken from its baseline.
	if all.has("--replay") {
		return all
	}
	return all.withDraw(h)
}

// withDraw adds the settings that choose the tools, where no flag says so.
func (f flags) withDraw(h *runfile.Header) flags {
	for _, flag := range h.Flags() {
		f = f.with(flag[0], flag[1])
	}
	return f
}

// with adds a flag, unless it is there or the value is empty.
func (f flags) with(name, value string) flags {
	if value == "" || f.has(name) {
		return f
	}
	return append(slices.Clip(f), []string{name, value})
}

func (f flags) has(names ...string) bool {
	return slices.ContainsFunc(f, func(flag []string) bool { return slices.Contains(names, flag[0]) })
}

func (f flags) without(names ...string) flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag []string) bool { return slices.Contains(names, flag[0]) })
}

func (f flags) only(names ...string) flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag []string) bool {
		name, _, _ := strings.Cut(flag[0], "=")
		return !slices.Contains(names, name)
	})
}

// onlyVariant drops the flags that define other variants.
func (f flags) onlyVariant(name string) flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag []string) bool {
		value := flag[len(flag)-1]
		otherFile := flag[0] == "--variant" && !strings.HasPrefix(value, name+"=")
		otherSearch := flag[0] == "--retrieve" && value != name
		return otherFile || otherSearch
	})
}

func (f flags) words() []string { return slices.Concat(f...) }

func commandText(words ...[]string) string {
	return phrase.Printable(shellquote.Join(slices.Concat(words...)...))
}

// rerun returns the command that asks one row again, or "" for a run that no command made.
func (r *Report) rerun(row summary.Row) string {
	h := r.summary.Header
	given := flagsOf(h)
	variant := row.Cell.Variant
	varied := variant != runfile.BaseVariant || len(h.Variants) > 1 || given.has("--variant", "--retrieve", "--only")
	replayed := given.has("--replay")
	kept := given.without("--only", "--repeat", "--seed")
	// A replay that is given no variant takes the recorded ones, which may no longer fit the suite.
	if variant != runfile.BaseVariant || !replayed {
		kept = kept.onlyVariant(variant)
	}
	// A variant is checked against all of the suites, and may replace a tool that only another one has.
	selection := r.selectCase(row.Case, kept.has("--variant") || varied && replayed)
	if len(h.Command) < 2 || selection == nil {
		return ""
	}
	if given.has("--client") {
		kept = kept.without("--client")
		selection = append(selection, "--client", row.Cell.Model)
	} else if replayed || !slices.ContainsFunc(h.Models, func(m runfile.Model) bool { return m.Own }) {
		selection = append(selection, "--model", row.Cell.Model)
	}
	if varied {
		selection = append(selection, "--only", variant)
	}
	if h.Sweep {
		selection = append(selection, "--counts", r.summary.CountName(row.Cell))
	}
	// Asking in rounds gives some cases more repeats than the header says.
	if repeats := max(h.Repeat, row.Trials()); repeats > 1 || replayed && given.has("--repeat") {
		selection = append(selection, "--repeat", strconv.Itoa(repeats))
	}
	return commandText(h.Command[:2], selection, r.seedFlag(), kept.words())
}

// seedFlag is empty where the seed is the default, which in a replay is the recording's.
func (r *Report) seedFlag() []string {
	h := r.summary.Header
	given := flagsOf(h)
	if h.Seed == 1 && (!given.has("--replay") || !given.has("--seed")) {
		return nil
	}
	return []string{"--seed", strconv.FormatInt(h.Seed, 10)}
}

// selectCase returns the arguments that choose one case, or nil if its suite has no file.
func (r *Report) selectCase(c *runfile.Case, withAllSuites bool) []string {
	all := r.summary.Header.Suites
	own := slices.IndexFunc(all, func(s runfile.Suite) bool { return s.Name == c.Suite })
	switch {
	case own < 0:
		return nil
	case withAllSuites && len(all) > 1:
		return append(r.suiteFiles(), "--case", exactGlob(c.Suite+"/"+c.ID))
	}
	return []string{all[own].File, "--case", exactGlob(c.ID)}
}

func (r *Report) suiteFiles() []string {
	var files []string
	for _, suite := range r.summary.Header.Suites {
		files = append(files, suite.File)
	}
	return files
}

// exactGlob is the pattern for a text, which may hold a glob's own signs, or characters that cannot be shown.
func exactGlob(text string) string {
	return strings.Map(func(c rune) rune {
		if phrase.Printable(string(c)) != string(c) {
			return '?'
		}
		return c
	}, glob.QuoteMeta(text))
}
