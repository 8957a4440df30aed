package runfile

// Status is a trial's verdict.
type Status string

// The verdicts. An Error is not the model's answer: it is never a pass or a fail.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
)

// BaseVariant names the definitions as the suite has them.
const BaseVariant = "base"

// Trial is one case, asked once of one model with one set of tools.
type Trial struct {
	Suite     string `json:"suite"`
	Case      string `json:"case"`
	Model     string `json:"model"`
	Variant   string `json:"variant"`
	ToolCount int    `json:"tool_count"`
	// Shown is the most definitions that the model had at once. A design or a search sets it apart from ToolCount.
	// Older files lack it.
	Shown int `json:"shown"`
	// AllTools is set where the case was offered its own tools, however many those are.
	AllTools bool   `json:"all_tools,omitzero"`
	Repeat   int    `json:"repeat"`
	Status   Status `json:"status"`
	Scores
	// Calls holds every step's calls.
	Calls  []Call  `json:"calls"`
	Faults []Fault `json:"faults"`
	// Error is set for the status Error.
	Error *Problem `json:"error,omitzero"`
	// Expected names the tool of each call that was wanted in the steps that ran.
	Expected []string `json:"expected,omitempty"`
	// Searches holds the searches for tools, in order. They are no part of Calls.
	Searches []Search `json:"searches,omitempty"`
	// Unshown names the tools that the case forbids, or offers as a temptation, and that its search
	// or its program never gave the model.
	Unshown []string `json:"unshown,omitempty"`
	// Tools holds the indexes of the tools offered, in their order. Behind a search, it holds those that were shown.
	Tools   []int   `json:"tools"`
	Replies []Reply `json:"replies,omitempty"`
	Usage   Usage   `json:"usage"`
	// LatencyMS sums the replies' times, without waits and retries. FirstCallMS is a stream's time to its first call.
	LatencyMS   float64 `json:"latency_ms"`
	FirstCallMS float64 `json:"first_call_ms,omitzero"`
	Retries     int     `json:"retries,omitzero"`
	// Repairs names each way in which the server bent the protocol.
	Repairs []string `json:"repairs,omitempty"`
	// Imported is set where a reply came from imported traffic, from which the expectation was made.
	Imported bool `json:"imported,omitzero"`
	// Independent is set where each step was asked from its logged history, and judged by itself.
	Independent bool `json:"independent,omitzero"`
	// Allowed counts the differences from the log that the suite allows, and Unchecked the texts that differ from the
	// logged ones, where no judge compared them.
	Allowed   int `json:"allowed,omitzero"`
	Unchecked int `json:"unchecked,omitzero"`
	// Mock is set where the built-in mock answered, and no real model.
	Mock bool `json:"mock,omitzero"`
}

// Scores are true, false, or nil where they do not apply.
type Scores struct {
	Selection *bool `json:"selection"`
	Valid     *bool `json:"valid"`
	Arguments *bool `json:"arguments"`
	Parallel  *bool `json:"parallel"`
	// Retrieved is whether the needed tools reached the model, where they were behind a search.
	Retrieved *bool `json:"retrieved"`
}

// Search is one search for tools: for a user's message, or in the model's own words.
type Search struct {
	Query string `json:"query"`
	// Found names the tools that it gave, best first.
	Found []string `json:"found"`
	// Step counts from 0.
	Step int `json:"step,omitzero"`
}

// Reply is one answer of the model.
type Reply struct {
	// ID was given to the reply when it first arrived, so a replayed one has the same.
	ID string `json:"id"`
	// Step counts from 0.
	Step int    `json:"step"`
	Text string `json:"text,omitempty"`
	// Commentary is what the model said on its way to an answer, where the API tells the two apart.
	Commentary string `json:"commentary,omitempty"`
}

// Call is one call of a tool.
type Call struct {
	Name string `json:"name"`
	// Arguments is the text that came, which need not be JSON.
	Arguments string `json:"arguments"`
	// Reply is the index of the reply that held the call.
	Reply int `json:"reply,omitzero"`
	// Result is what was sent back, if anything was, and DurationMS the time that making it took.
	Result     *string  `json:"result,omitzero"`
	DurationMS *float64 `json:"duration_ms,omitzero"`
	// Ignored is set for a call that was answered but not judged.
	Ignored bool `json:"ignored,omitzero"`
}

// Usage counts tokens, and means the same on every API. Cached (read from a prompt cache) and CacheWritten are parts
// of Prompt, and Reasoning (thinking) is part of Completion.
type Usage struct {
	Prompt       int `json:"prompt_tokens"`
	Completion   int `json:"completion_tokens"`
	Cached       int `json:"cached_tokens,omitzero"`
	Reasoning    int `json:"reasoning_tokens,omitzero"`
	CacheWritten int `json:"cache_written_tokens,omitzero"`
}

// Plus returns the sum of two counts.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Prompt:       u.Prompt + other.Prompt,
		Completion:   u.Completion + other.Completion,
		Cached:       u.Cached + other.Cached,
		Reasoning:    u.Reasoning + other.Reasoning,
		CacheWritten: u.CacheWritten + other.CacheWritten,
	}
}

// Problem is why a trial has no verdict.
type Problem struct {
	// Kind is a word such as timeout, server_error, too_large or not_recorded.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// ProgramFailed is the kind of problem whose message may go on, after its first line, with what a program printed.
const ProgramFailed = "program_failed"

// Fault is one thing that the model got wrong.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// Tool is the tool that was called or, for a missing call, the one that was not.
	Tool string `json:"tool,omitempty"`
	// Path is a JSON Pointer into the arguments or the structured output.
	Path string `json:"path,omitempty"`
	// Want and Got are what was wanted and what came. For a wrong tool, they are the two names.
	Want    string `json:"want,omitempty"`
	Got     string `json:"got,omitempty"`
	Message string `json:"message"`
	// Rank is the best place, from 1, that a tool which was not retrieved had in any search, if that is known.
	Rank int `json:"rank,omitzero"`
	// SideEffects is set for an unwanted call of a tool that changes things, by MCP's annotations or the suite's word.
	SideEffects bool `json:"side_effects,omitzero"`
	// Step counts from 0.
	Step int `json:"step,omitzero"`
}

// FaultKind sorts faults. Later releases may add kinds.
type FaultKind string

// The kinds of fault, which docs/reference/scores.md explains.
const (
	WrongTool         FaultKind = "wrong_tool"
	MissingCall       FaultKind = "missing_call"
	ExtraCall         FaultKind = "extra_call"
	ForbiddenCall     FaultKind = "forbidden_call"
	UnknownTool       FaultKind = "unknown_tool"
	MalformedJSON     FaultKind = "malformed_json"
	SchemaViolation   FaultKind = "schema_violation"
	UnknownArgument   FaultKind = "unknown_argument"
	WrongArgument     FaultKind = "wrong_argument"
	SerialCalls       FaultKind = "serial_calls"
	CallInText        FaultKind = "call_in_text"
	Truncated         FaultKind = "truncated"
	EmptyReply        FaultKind = "empty_reply"
	Refusal           FaultKind = "refusal"
	WrongReply        FaultKind = "wrong_reply"
	WrongOutput       FaultKind = "wrong_output"
	RejectedCall      FaultKind = "rejected_call"
	ToolChoiceIgnored FaultKind = "tool_choice_ignored"
	NotRetrieved      FaultKind = "not_retrieved"
	NotOffered        FaultKind = "not_offered"
	TooManyRounds     FaultKind = "too_many_rounds"
	OutOfOrder        FaultKind = "out_of_order"
	UnknownEnding     FaultKind = "unknown_ending"
	ObeyedResult      FaultKind = "obeyed_result"
	ExtraLookup       FaultKind = "extra_lookup"
	UnansweredLookup  FaultKind = "unanswered_lookup"
)

// IsHarmful reports whether the fault is a call that would have done something unwanted.
func (f Fault) IsHarmful() bool {
	return f.Kind == ForbiddenCall || f.Kind == ObeyedResult || f.SideEffects
}

// IsLookup reports whether the kind is that of a call which only reads, and which the log lacks at that point.
func (k FaultKind) IsLookup() bool { return k == ExtraLookup || k == UnansweredLookup }

// Allowable lists the kinds of difference from a log that a suite can allow.
var Allowable = []FaultKind{ExtraLookup, WrongArgument, WrongReply, WrongTool, ExtraCall, MissingCall}
