// Package analysis turns a run's lines into rates, a verdict and breakdowns. A [Run] gathers the lines, and
// [Run.Summarize] makes the one [Summary] from which every report is drawn.
//
// It assumes only that each shard's lines come in their file's order: a header, each tool before its use, and
// perhaps an end. It keeps tallies and a bounded sample of trials, and no result depends on the order of trials
// or shards.
//
// An arm is a model with a variant, a cell is an arm at a tool count, and a stratum is a case in a cell.
//
// To learn why a gate failed, begin at verdict.go, which words the outcome. gate.go says which rule holds each
// trial; floors.go and baseline.go are the rules; twins.go pairs cases, and contests.go puts the pairs to
// the rule of package decide.
// With --repeat auto, a [Referee] decides while the run goes on, and decisions.go reads what it found.
package analysis
