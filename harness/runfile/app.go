package runfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// App says that the requests of a run were made by the user's program, or by MCP clients.
type App struct {
	// ThroughClient is set for clients. Each model then names its own.
	ThroughClient bool `json:"through_client,omitzero"`
	// RunTools is set where the program was given the calls, and ran its tools.
	RunTools bool `json:"run_tools,omitzero"`
}

// Sent is a program's first request for a case. Marks such as ⟦date1⟧ stand in it for what changes from one launch
// to the next, and ⟦system⟧ and ⟦prompt⟧ for those two texts.
type Sent struct {
	API string `json:"api"`
	// Headers holds those that bear on the answer, such as the betas.
	Headers map[string]string `json:"headers,omitempty"`
	// Request has an empty list in the place of its tools.
	Request json.RawMessage `json:"request"`
	// Prompt is what ⟦prompt⟧ stands for, where the program rewrote the case's own.
	Prompt string `json:"prompt,omitempty"`
	// Dates holds the dates and times that were marked, in order.
	Dates []string `json:"dates,omitempty"`
}

// Same reports whether two requests differ at most in what is marked. Either may be nil.
func (s *Sent) Same(other *Sent) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.API == other.API && s.Prompt == other.Prompt && maps.Equal(s.Headers, other.Headers) &&
		bytes.Equal(s.Request, other.Request)
}

// SideRequests counts requests that belong to no one trial: a judge's, or a program's that offer no tool.
type SideRequests struct {
	Requests int   `json:"requests"`
	Usage    Usage `json:"usage"`
	// Cost is nil without prices.
	Cost *float64 `json:"cost"`
}

// Add counts further requests.
func (s *SideRequests) Add(more SideRequests) {
	s.Requests += more.Requests
	s.Usage = s.Usage.Plus(more.Usage)
	if s.Cost == nil {
		s.Cost = more.Cost
	} else if more.Cost != nil {
		s.Cost = new(*s.Cost + *more.Cost)
	}
}

// String words the use.
func (s *SideRequests) String() string {
	text := fmt.Sprintf("%s of %s", phrase.Count(s.Requests, "request"),
		phrase.Count(s.Usage.Prompt+s.Usage.Completion, "token"))
	if s.Cost != nil {
		text += fmt.Sprintf(", which cost %.4g", *s.Cost)
	}
	return text
}
