package app

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Probe launches a client once, and returns its API, its version and the model that it asks for. The first list of a
// run then needs no further launch.
func (p *Program) Probe(ctx context.Context, setup Setup, model *runfile.Model, job Offered) (asksFor string, _ error) {
	instructed := func(instructions string) bool { return strings.Contains(job.System, instructions) }
	v := &visit{Program: p, setup: setup, servers: serversOf(job.Tools, p.Server, instructed)}
	defer v.Close()
	request, err := v.start(ctx)
	if err != nil {
		return "", err
	}
	if v.view.scripts() && !p.RunTools {
		return "", setup.needsRunTools()
	}
	model.API = request.API.Name
	model.ClientVersion = v.running.session.stub.clientVersion()
	key := listingKey(model, v.servers)
	if stored, err := p.Host.Stored(key); err != nil || stored != nil {
		return request.Model(), err // its answers are to the request that is stored
	}
	first := p.listings.of(key)
	first.once.Do(func() { first.request = request })
	p.probed = append(p.probed, probed{key, request})
	return request.Model(), nil
}

// Offered is the tools of a trial, and the system prompt that holds their servers' instructions if any are sent.
type Offered struct {
	Tools  []*tool.Definition
	System string
}

type probed struct {
	key     string
	request *sent.Request
}

func (v *visit) start(ctx context.Context) (*sent.Request, error) {
	if err := v.setup.Check(); err != nil {
		return nil, err
	}
	request, err := v.live(ctx)
	if err != nil {
		return nil, err
	}
	return request, v.open(request)
}

// Sight is what a client gives the model of some tools.
type Sight struct {
	Client, Version, Model string
	// Hides is set where the model must search for the tools, and Scripts where it gets them as code, in Later.
	Hides, Scripts bool
	// NamesShown is set where the model sees the hidden tools' names from the start.
	NamesShown bool
	// First holds all the words of the first request, and Later those of the request after a search for every tool.
	First, Later string
	Tools        []Seen
}

// Seen is one tool of a [Sight].
type Seen struct {
	Written *tool.Definition
	// Given is nil where the model got no definition. WantedName is its name if the client only added its prefix.
	Given      *tool.Definition
	WantedName string
}

// Inspect returns what a client makes of some tools. It asks no model, and itself searches for those that are hidden.
func (p *Program) Inspect(ctx context.Context, setup Setup, tools []*tool.Definition) (*Sight, error) {
	setup.Model = cmp.Or(setup.Model, setup.plainModel)
	v := &visit{Program: p, setup: setup, servers: serversOf(tools, p.Server, func(string) bool { return true })}
	defer v.Close()
	request, err := v.start(ctx)
	if err != nil {
		return nil, err
	}
	s := &Sight{Client: setup.Name, Version: v.running.session.stub.clientVersion(), Model: request.Model()}
	s.First = request.Text()
	s.Later = s.First
	s.Hides = v.view.hides()
	s.Scripts = v.view.scripts()
	s.NamesShown = len(v.view.mentioned(s.First)) > 0
	// One search may give only so many tools.
	for found := -1; (v.view.hides() || s.Scripts) && len(v.view.given) > found; {
		found = len(v.view.given)
		if err := v.reveal(ctx, s.First); err != nil {
			return nil, err
		}
		s.Later = v.view.request.Text()
	}
	for _, t := range v.view.tools {
		name := v.view.nameOf(t)
		name = name[strings.IndexByte(name, ' ')+1:] // without its namespace
		s.Tools = append(s.Tools, Seen{Written: t.Definition, Given: v.view.given[t.Definition].Definition,
			WantedName: name})
	}
	return s, nil
}

var nameLike = lazy.Regexp(`[\w.-]+`)

// mentioned returns the words of a text that are names of our tools, as the client writes them.
func (v *view) mentioned(text string) (names []string) {
	prefixes := map[string]bool{}
	for _, t := range v.tools {
		prefixes[loosened(v.prefixOf(t.server))] = true
	}
	for _, word := range nameLike().FindAllString(text, -1) {
		for prefix := range prefixes {
			if len(word) > len(prefix) && strings.HasPrefix(loosened(word), prefix) {
				names = append(names, word)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// reveal answers the client as a model that asks for every tool.
func (v *visit) reveal(ctx context.Context, text string) error {
	own := v.setup.search
	if v.view.scripts() {
		own = v.setup.script
	}
	var namespaces []string
	for _, s := range v.servers {
		namespaces = append(namespaces, strings.TrimSpace(v.view.prefixOf(s.name)), s.name)
	}
	// The client's own hidden tools may rank among ours.
	const spare = 100
	isGiven := func(name string) bool {
		return slices.ContainsFunc(v.view.members, func(m sent.Member) bool { return m.Name == name && !m.Hidden })
	}
	names := slices.DeleteFunc(v.view.mentioned(text), isGiven)
	fill := strings.NewReplacer("{names}", strings.Join(names, ","),
		"{namespaces}", strings.Join(namespaces, " "), "{count}", strconv.Itoa(len(v.view.tools)+spare))
	call := wire.Call{ID: "call_tooltrial" + strconv.Itoa(len(v.handed)), Name: own.name,
		Arguments: fill.Replace(own.forAll)}
	v.handed = append(v.handed, conversation.Said{Whole: v.waiting.reply("", call).Body})
	request, err := v.live(ctx)
	if err == nil {
		v.view, err = v.viewOf(v.view.directory, request)
	}
	return err
}
