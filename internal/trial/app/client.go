package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// standInPrompt is all that a client is ever given. A case's own words take its place in the request, so one launch
// serves every case, and no prompt is read as a command or as the name of a file.
const standInPrompt = "Words of the user's stand here"

func failed(format string, args ...any) *conversation.Failure {
	return &conversation.Failure{Kind: Failed, Message: fmt.Sprintf(format, args...)}
}

// listings keeps the first requests of the lists that are in use. A sweep may have a list for each trial.
type listings struct {
	mutex sync.Mutex
	byKey map[string]*listing
}

type listing struct {
	once    sync.Once
	request *sent.Request
	err     error
}

func (l *listings) of(key string) *listing {
	const kept = 256
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.byKey == nil || len(l.byKey) > kept && l.byKey[key] == nil {
		l.byKey = map[string]*listing{}
	}
	if l.byKey[key] == nil {
		l.byKey[key] = new(listing)
	}
	return l.byKey[key]
}

// visit is a client's part in one trial. The client is launched only for a request that is not known yet.
type visit struct {
	*Program
	setup   Setup
	servers []*server
	model   *runfile.Model
	prompt  string
	view    *view

	running *launch
	waiting *arrival
	// handed holds the replies that the client must have had, and had how many of them it has.
	handed []conversation.Said
	had    int
	// ran is the request after a script, which had to run to be judged.
	ran *sent.Request
	// forked is the length of the client's conversation when ours first held more, or 0.
	forked int
}

func listingKey(model *runfile.Model, servers []*server) string {
	return stable.Hash("listing", model.Name, model.ID, model.API, model.ClientVersion, hashOf(servers))
}

func (p *Program) beginClient(ctx context.Context, job plan.Job, worded string) (*conversation.Turn, error) {
	client := p.Clients[job.Model.Client]
	if client == nil {
		return nil, fmt.Errorf("no client is named %s; give the tooltrial.yaml that has its recipe", job.Model.Client)
	}
	instructed := func(instructions string) bool { return strings.Contains(job.System, instructions) }
	v := &visit{Program: p, servers: serversOf(job.Offered, p.Server, instructed), model: job.Model, prompt: worded}
	v.setup = Setup{Client: client, Model: job.Model.ID, API: job.Model.API}
	key := listingKey(job.Model, v.servers)
	first := p.listings.of(key)
	first.once.Do(func() { first.request, first.err = v.request(ctx, key) })
	err := first.err
	if err == nil {
		err = v.open(first.request)
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v.turn(first.request, nil), nil
}

// open looks at the client's first request.
func (v *visit) open(request *sent.Request) (err error) {
	if v.view, err = v.viewOf(newDirectory(v.setup.Client, v.servers), request); err != nil {
		return err
	}
	if server := v.view.lacksServer(); server != "" {
		return failed("%s did not give the model the tools of the server %s, so nothing was tested", v.setup.Name,
			server)
	}
	if v.view.hides() {
		v.view.searches = []offer.Found{}
	}
	return nil
}

// request returns what the client asks once it has had the replies so far.
func (v *visit) request(ctx context.Context, key string) (*sent.Request, error) {
	stored, err := v.Host.Stored(key)
	switch {
	case err != nil:
		return nil, err
	case stored != nil:
		return v.reader.Restore(*stored)
	case !v.Launches:
		const message = "not in the recording: it lacks the client's request for these tools and results. " +
			"Run with --client and --record to add it"
		return nil, &conversation.Failure{Kind: string(asker.NotRecorded), Message: message}
	}
	request, err := v.live(ctx)
	if err != nil {
		return nil, err
	}
	return request, v.Host.Store(key, request.Stored)
}

func (v *visit) live(ctx context.Context) (_ *sent.Request, err error) {
	if v.running == nil {
		s := &session{Setup: v.setup, stub: &stub{servers: v.servers}}
		if v.running, err = v.launch(s, standInPrompt); err != nil {
			return nil, err
		}
		if v.waiting, err = v.running.first(ctx); err != nil {
			return nil, err
		}
	}
	stub := v.running.session.stub
	for _, said := range v.handed[v.had:] {
		stub.expect(said.ResultOf)
		if v.waiting, err = v.running.answer(ctx, v.waiting, said.Whole); err != nil {
			return nil, err
		} else if v.waiting == nil {
			return nil, v.running.failure("ended while the model waited for a result")
		}
		v.had++
	}
	request, err := v.reader.Read(v.waiting.Arrival, sent.IDs{}, nil)
	if err != nil {
		return nil, failed("%s sent a request that cannot be used: %v", v.setup.Name, err)
	}
	request.Stored.Calls = stub.expect(nil)
	return request, nil
}

func (v *visit) turn(request *sent.Request, items [][]byte) *conversation.Turn {
	asked := request.Asked(v.model, request.Stored.System, request.Prompt(v.prompt, v.prompt))
	asked.Items = items
	turn := &conversation.Turn{Request: asked, Offer: v.view, Dialogue: v, InOrder: v.view.scripts()}
	if !v.view.scripts() {
		turn.Parallel = request.In.Parallel
	}
	return turn
}

// hand gives the client a reply, and returns its next request.
func (v *visit) hand(ctx context.Context, said conversation.Said) (*sent.Request, error) {
	v.handed = append(v.handed, said)
	return v.request(ctx, stable.Hash("after", said.ID, said.ResultsHash, hashOf(v.servers)))
}

// Read implements [conversation.Dialogue].
func (v *visit) Read(ctx context.Context, said conversation.Said) (_ *wire.Reply, err error) {
	read := v.view.read(said.Reply)
	judged := *said.Reply
	judged.Calls = read.judged
	judged.Searching = false
	if len(read.scripts) == 0 || read.callsBuiltIn {
		return &judged, nil
	}
	if !v.RunTools && v.Launches {
		return nil, v.setup.needsRunTools()
	}
	if v.ran, err = v.hand(ctx, said); err != nil {
		return nil, err
	}
	for _, call := range v.ran.Stored.Calls {
		judged.Calls = append(judged.Calls, wire.Call{Name: call.Name, Arguments: call.Arguments})
	}
	return &judged, nil
}

// Follow implements [conversation.Dialogue].
func (v *visit) Follow(ctx context.Context, said conversation.Said) (_ *conversation.Turn, err error) {
	read := v.view.read(said.Reply)
	if read.callsBuiltIn || !said.Reply.Waits() && !said.Reply.Searching {
		return v.goOnAlone(said, read)
	}
	next := v.ran
	v.ran = nil
	if next == nil {
		if next, err = v.hand(ctx, said); err != nil {
			return nil, err
		}
	}
	before := v.view
	if v.view, err = v.viewOf(before.directory, next); err != nil {
		return nil, err
	}
	v.view.noteSearches(before, read.queries)
	if len(said.Asked.Items) == 0 {
		return v.turn(next, nil), nil
	}
	// Our conversation holds turns that the client never had, so only what it has just added joins ours.
	v.forked = cmp.Or(v.forked, before.request.Length())
	head, added := next.Cut(v.forked, before.request.Length())
	return v.turn(head, slices.Concat(said.Asked.Items, added)), nil
}

// goOnAlone answers a reply that the client must not get, or would end at.
func (v *visit) goOnAlone(said conversation.Said, read reading) (*conversation.Turn, error) {
	if len(read.queries) > 0 || slices.ContainsFunc(said.Reply.Hosted,
		func(c wire.HostedCall) bool { return c.Waits }) {
		return nil, failed("a reply both searches and calls a tool of %s's own, which is never run", v.setup.Name)
	}
	asked := new(*said.Asked)
	asked.Items = slices.Clone(asked.Items)
	asked.AddTurn(said.Reply)
	for _, call := range said.Reply.Calls {
		at := slices.IndexFunc(read.judged, func(judged wire.Call) bool { return judged.ID == call.ID })
		if at < 0 {
			asked.Answer(call, "{}")
		} else {
			asked.Answer(call, said.ResultOf(read.judged[at]))
		}
	}
	turn := v.turn(v.view.request, nil)
	turn.Request = asked
	return turn, nil
}

// noteSearches gives each query the tools that the model has now, and did not have before.
func (v *view) noteSearches(before *view, queries []string) {
	v.searches = slices.Clip(before.searches)
	isOld := func(d *tool.Definition) bool { return tool.Find(before.shown, d.Name) != nil }
	found := tool.Names(slices.DeleteFunc(slices.Clone(v.shown), isOld))
	for _, query := range queries {
		if v.searches != nil {
			v.searches = append(v.searches, offer.Found{Query: query, Given: found})
		}
	}
}

// Close implements [conversation.Dialogue].
func (v *visit) Close() {
	if v.running != nil {
		v.running.close()
		v.running = nil
	}
}

func (s Setup) needsRunTools() error {
	advice := ""
	if s.plainModel != "" {
		advice = fmt.Sprintf(", or test the mode in which it calls them directly, with --client %s=%s", s.Name,
			s.plainModel)
	}
	return fmt.Errorf("with this model, %s has the model write a script, which must run for its calls to be seen. "+
		"Add --run-tools to run it in %[1]s's own sandbox, against stubs of your tools%s", s.Name, advice)
}
