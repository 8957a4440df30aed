// Package runfile holds the results of a run, and reads and writes them as JSON
// Lines: a [Header], each [Tool] and [Case] once, a [Trial] as each ends, and an [End].
// It assumes that a file may be torn, or hold types of line that a later release added.
package runfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Version is the format that this package writes. It reads every version up to it.
const Version = 1

// Line is a *Header, *Tool, *Case, *Revision, *Trial, *Confirmation or *End. Receivers must not change it.
type Line interface{ lineType() string }

// Sink receives a run's lines in order, one at a time.
type Sink func(Line) error

func (*Header) lineType() string { return "run" }
func (*Tool) lineType() string   { return "tool" }
func (*Case) lineType() string   { return "case" }
func (*Trial) lineType() string  { return "trial" }
func (*End) lineType() string    { return "end" }

// Header opens a run, or one shard of it.
type Header struct {
	Version int       `json:"version"`
	Started time.Time `json:"started"`
	// Fingerprint stands for the plan. It leaves out the shard, the pace and paths.
	Fingerprint string `json:"fingerprint"`
	Spec
	// All is the count in Counts that was given as "all", where every case has that many tools.
	All      int      `json:"all,omitzero"`
	Models   []Model  `json:"models"`
	Variants []string `json:"variants"`
	Suites   []Suite  `json:"suites"`
	Shard    Shard    `json:"shard,omitzero"`
	// Planned is the number of trials that this file holds when it is whole.
	Planned int `json:"planned"`
	// Warnings says what the suites ask for and a model's API cannot express.
	Warnings []string `json:"warnings,omitempty"`
	// Unrecorded counts the further trials of a replay that are in no model's last run, and were never recorded.
	Unrecorded int `json:"unrecorded,omitzero"`
	// LeftOut lists, as suite/case, the cases that need more tools than a sweep's smallest count.
	LeftOut []string `json:"left_out,omitempty"`
	// OffCurveRuns is set where those cases ran all the same, for a gate, at the counts where they fit.
	OffCurveRuns bool `json:"off_curve_runs,omitzero"`
	// MinPass is the floor on the pass rate that the run was given, if any.
	MinPass *float64 `json:"min_pass,omitzero"`
	// AwaitsBaseline is set in a shard that was given a baseline, which can apply only after merging.
	AwaitsBaseline bool `json:"awaits_baseline,omitzero"`
	// Command is the command line without its suites, filters and outputs, from which one case's is made.
	Command []string `json:"command,omitempty"`
}

// Shard is part Index, counted from 1, of a run split Of ways. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// Model is a model and how it was asked.
type Model struct {
	// Name is the name that the user gave, and ID the one sent to the server, where it differs.
	Name   string                     `json:"name"`
	ID     string                     `json:"id,omitempty"`
	API    string                     `json:"api,omitempty"`
	Stream bool                       `json:"stream,omitzero"`
	Params map[string]json.RawMessage `json:"params,omitempty"`
	Prices *Prices                    `json:"prices,omitzero"`
	// Own is set where a program's requests kept the model that they named.
	Own bool `json:"own,omitzero"`
	// Client names the MCP client through which the model was asked, if any. ID is then the model that it was told to
	// use, and Name says both.
	Client        string `json:"client,omitempty"`
	ClientVersion string `json:"client_version,omitempty"`
}

// Prices are the costs of a million tokens. A CachedInput or CacheWrite of 0 stands for the price of Input,
// and a Reasoning of 0 for that of Output.
type Prices struct {
	Input       float64 `json:"input"`
	CachedInput float64 `json:"cached_input,omitzero"`
	Output      float64 `json:"output"`
	CacheWrite  float64 `json:"cache_write,omitzero"`
	Reasoning   float64 `json:"reasoning,omitzero"`
}

// Cost returns what the tokens cost.
func (p Prices) Cost(u Usage) float64 {
	cached := min(u.Cached, u.Prompt)
	written := min(u.CacheWritten, u.Prompt-cached)
	reasoning := min(u.Reasoning, u.Completion)
	cost := float64(u.Prompt-cached-written) * p.Input
	cost += float64(cached) * cmp.Or(p.CachedInput, p.Input)
	cost += float64(written) * cmp.Or(p.CacheWrite, p.Input)
	cost += float64(u.Completion-reasoning) * p.Output
	cost += float64(reasoning) * cmp.Or(p.Reasoning, p.Output)
	return cost / 1e6
}

// Suite describes one of a run's suites.
type Suite struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	// OwnTools is the count above which a sweep offers distractors to every case.
	OwnTools int `json:"own_tools"`
	// Distractors stands for the names in a sweep's pool of distractors.
	Distractors string  `json:"distractors,omitempty"`
	Require     []Floor `json:"require,omitempty"`
	// Clashes names the distractors that a sweep never offers, because another definition has their name.
	// It is empty where no count reaches the distractors.
	Clashes []string `json:"clashes,omitempty"`
}

// ClashWarning words Clashes.
func (s Suite) ClashWarning() string {
	return fmt.Sprintf("%s: skipped %s, as another definition has the same name: %s. Rename them to have them offered.",
		s.Name, phrase.Count(len(s.Clashes), "distractor"), phrase.Some(s.Clashes, 5))
}

// Floor is the lowest acceptable rate of a score, over a suite's cases or those with a tag.
type Floor struct {
	// Score is pass, selection, valid, arguments or parallel.
	Score string  `json:"score"`
	Tag   string  `json:"tag,omitempty"`
	Rate  float64 `json:"rate"`
}

// Tool is a definition. It comes before the first trial that was offered it.
type Tool struct {
	// Index is the number by which trials refer to it, the same in every shard.
	Index int    `json:"index"`
	Name  string `json:"name"`
	// Server is the MCP server that listed it, or that a name of the form server__tool holds.
	Server string `json:"server,omitempty"`
	// Variant is empty for a definition of the suite's own, or a distractor.
	Variant    string          `json:"variant,omitempty"`
	Definition json.RawMessage `json:"definition"`
	// File and Line say where the definition's name is written: the first such place, where several hold the same.
	// They are empty for one from a server, a recording or Go. A built-in distractor has the File "builtin" alone.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
}

// PlaceholderTag marks a case whose prompt only repeats its tool's description.
const PlaceholderTag = "placeholder"

// Case describes a case.
type Case struct {
	// Index is the case's place among all that the run selected, the same in every shard.
	Index int      `json:"index"`
	Suite string   `json:"suite"`
	ID    string   `json:"id"`
	File  string   `json:"file,omitempty"`
	Line  int      `json:"line,omitzero"`
	Tags  []string `json:"tags,omitempty"`
	// Hash changes only when the messages, the expectations or the scripted results do.
	Hash string `json:"hash"`
	// HashByVariant holds the hash under each design that changes it.
	HashByVariant map[string]string `json:"hash_by_variant,omitempty"`
	System        string            `json:"system,omitempty"`
	// History holds the messages around Prompt, in Chat Completions form, where there are any.
	History []json.RawMessage `json:"history,omitempty"`
	Prompt  string            `json:"prompt"`
	Steps   []Step            `json:"steps"`
	// StepsByVariant holds the steps under each design that changes what is wanted.
	StepsByVariant map[string][]Step `json:"steps_by_variant,omitempty"`
	// Media stands for what the prompt holds besides text, if anything.
	Media string `json:"media,omitempty"`
	// OffCurve is set for a case that ran only at the counts where it fits, and so is in no cell's rates.
	OffCurve bool `json:"off_curve,omitzero"`
	// NoCall is set where no step expects a call.
	NoCall bool `json:"no_call,omitzero"`
	// Needs holds the indexes of the tools that are offered at every count.
	Needs []int `json:"needs,omitempty"`
	// Settings stands for the tool choice, the parallel calls and the output's schema of its steps.
	// Older files lack it.
	Settings string `json:"settings,omitempty"`
	// Accepted is the reason that the suite gives for accepting the loss of this case, if it does.
	Accepted string `json:"accepted,omitempty"`
	// SystemByVariant holds the system prompt under each design that changes it.
	SystemByVariant map[string]string `json:"system_by_variant,omitempty"`
	// Conversation is the id of the trace or conversation that the case was imported from, and LoggedBy its model.
	Conversation string `json:"conversation,omitempty"`
	LoggedBy     string `json:"logged_by,omitempty"`
	// Sent is the request that a program made of the prompt.
	Sent *Sent `json:"sent,omitzero"`
}

// SendsOtherSettings reports whether two versions of a case are known to differ in their Settings.
func (c *Case) SendsOtherSettings(than *Case) bool {
	return c.Settings != "" && than.Settings != "" && c.Settings != than.Settings
}

// Step is what a case wants of one turn of the model.
type Step struct {
	User string `json:"user,omitempty"`
	Want string `json:"want"`
}

// End closes a run. A file without one is torn.
type End struct {
	Trials int `json:"trials"`
	// Answers and StoredAnswers count the replies that the trials hold, and those of them that a recording gave.
	Answers       int `json:"answers,omitzero"`
	StoredAnswers int `json:"stored_answers,omitzero"`
	// Stopped says why the run ended before its plan did. It is empty for a whole run.
	Stopped string `json:"stopped,omitempty"`
	// Baseline is set where the run was compared with one, so that the file alone can say how it ended.
	Baseline *BaselineOutcome `json:"baseline,omitzero"`
	// Rounds is set where the run asked in rounds, and finished the first.
	Rounds *Rounds `json:"rounds,omitzero"`
	// Embedding is set where an embedder was asked.
	Embedding *Embedding `json:"embedding,omitzero"`
	// Side is set where a program made side requests.
	Side *SideRequests `json:"side_requests,omitzero"`
	// Judged is set where a judge was asked.
	Judged *SideRequests `json:"judge_requests,omitzero"`
}

// Embedding is what a run asked of its embedder. It belongs to no one trial, as a tool is embedded once for all.
type Embedding struct {
	Model    string `json:"model"`
	Requests int    `json:"requests"`
	Tokens   int    `json:"tokens"`
	// Cut counts the texts that were too long for it, of which it got the start.
	Cut int `json:"cut,omitzero"`
	// Cost is nil without prices.
	Cost *float64 `json:"cost"`
}

// String words the use.
func (e *Embedding) String() string {
	text := fmt.Sprintf("The embedder %s took %s and %s", e.Model,
		phrase.Count(e.Requests, "request"), phrase.Count(e.Tokens, "token"))
	if e.Cost != nil {
		text += fmt.Sprintf(", which cost %.4g", *e.Cost)
	}
	if e.Cut > 0 {
		text += ". It got only the start of " + phrase.Count(e.Cut, "text") + " too long for it"
	}
	return text
}

// BaselineOutcome is what the comparison with a baseline came to, with a sentence for each reason.
type BaselineOutcome struct {
	Regression bool     `json:"regression"`
	Reasons    []string `json:"reasons"`
}
