package execute

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Inputs names the suites of a command, and the tools that join them.
type Inputs struct {
	Paths []string
	MCP   Servers
	// Distractors names tool files that take the place of each suite's own distractors.
	Distractors []string

	// served holds the servers' tools, once they have been listed.
	served []*tool.Definition
}

// Load returns the suites, and every file that they were read from.
func (in *Inputs) Load(ctx context.Context, console Console) (all []*suites.Suite, files []string, err error) {
	in.served, err = in.MCP.Tools(ctx, console)
	if err != nil {
		return nil, nil, err
	}
	all, err = load.Paths(in.Paths, &suites.Options{Tools: in.served})
	if err != nil {
		return nil, nil, err
	}
	distractors, files, err := readTools(in.Distractors)
	files = append(files, in.MCP.Files...)
	for i, suite := range all {
		for _, warning := range suite.Warnings() {
			console.Say("warning: %s", warning)
		}
		files = append(files, suite.File)
		files = append(files, suite.Files()...)
		if len(distractors) > 0 {
			all[i] = suite.WithDistractors(distractors)
		}
	}
	return all, files, err
}

// readTools returns the definitions in tool files, suites, recordings and globs of them, and the files read.
func readTools(patterns []string) (tools []*tool.Definition, files []string, err error) {
	for _, path := range load.ToolFiles(patterns) {
		read := load.Tools
		if recording.Is(path) {
			read = recording.Offered
		}
		found, err := read(path)
		if err != nil {
			return nil, nil, err
		}
		tools = append(tools, found...)
		files = append(files, path)
	}
	return tools, files, nil
}

// readVariants adds to the options the variants in files, each given as NAME=FILE, and those that only retrieve.
// It returns the files read.
func readVariants(pairs, retrievals []string, into *harness.Options) (files []string, err error) {
	for _, pair := range pairs {
		name, path, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, fmt.Errorf("--variant %s: want NAME=FILE, with a tool file or a design", pair)
		}
		tools, design, err := load.Variant(path)
		if err != nil {
			return nil, err
		}
		files = append(files, path)
		if design == nil {
			into.Variants = append(into.Variants, harness.Variant{Name: name, Tools: tools})
			continue
		}
		into.Designs = append(into.Designs, harness.Design{Name: name, Design: design})
		files = append(files, design.Files()...)
	}
	for _, spec := range retrievals {
		design, err := suites.Retrieving(spec)
		if err != nil {
			return nil, fmt.Errorf("--retrieve: %w", err)
		}
		into.Designs = append(into.Designs, harness.Design{Name: spec, Design: design})
	}
	return files, nil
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
			count = harness.AllTools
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
