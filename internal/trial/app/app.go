// Package app puts the user's own program under test, by standing where its model would be.
//
// Each prompt costs one launch, whose first request that offers tools is kept and asked again for every trial. The
// program gets a call only where it may run its tools, and then each trial is a launch.
//
// An MCP client is a program whose tools come from a stub server of ours. Each list of tools costs one launch, and a
// trial another only where it searches or goes on after a call.
package app

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
)

// The kinds of error of a trial.
const (
	Failed     = runfile.ProgramFailed
	SideFailed = "side_request_failed"
)

// Program must not be copied. Once Capture has returned, it is safe for concurrent use.
type Program struct {
	runfile.App
	// Command is nil where a recording stands in for the program.
	Command *Command
	// Clients holds the recipes of MCP clients, by name. Without Launches, a recording stands in for them.
	Clients  map[string]*Client
	Launches bool
	// Server names the MCP server of a tool whose own name has none.
	Server string
	Host   Host
	// Timeout is how long the program may take over its next request.
	Timeout time.Duration

	reader sent.Reader
	ids    sent.IDs
	// openings holds, by prompt, what Capture found.
	openings map[string]*opening
	// Warnings says what Capture noticed.
	Warnings []string

	sides sync.Map
	// listings holds a client's first request for each list of tools that it has lately had.
	listings listings
	probed   []probed
}

// Host is what a program's launches need of their workspace.
type Host interface {
	// AskSide answers a request that is not judged. An error that is no [conversation.Failure] stops the command.
	AskSide(ctx context.Context, r *sent.Request, prompt string) (Response, error)
	// Stored returns what the recording holds under a key, or nil.
	Stored(key string) (*recording.Sent, error)
	// Store adds to the recording, if one is being made.
	Store(key string, did recording.Sent) error
}

// Response is what a program is answered.
type Response struct {
	Status int
	Body   string
}

// opening is a prompt's first request, or why there is none.
type opening struct {
	request *sent.Request
	failure *conversation.Failure
	// unarmed may quote the program, where its request offers no tool.
	unarmed *conversation.Failure
	// arrival is kept until its ids are known.
	arrival *arrival
}

// Recorded returns the program as its recording has it, which launches nothing.
func (p *Program) Recorded() *Program {
	return &Program{App: p.App, Clients: p.Clients, Server: p.Server, Host: p.Host, openings: p.openings}
}

func (o *opening) noTools() *conversation.Failure {
	const message = "the program offered the model no tool, so nothing was tested"
	return cmp.Or(o.unarmed, &conversation.Failure{Kind: Failed, Message: message})
}
