package app

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// view is what a client's request shows the model, in the suite's names. As an [offer.Offer] it sends the request's
// own tools.
type view struct {
	offer.List
	*directory
	request *sent.Request
	members []sent.Member
	// given holds our tools that the model has, as the client wrote them.
	given map[*tool.Definition]sent.Member
	// shown holds those as their author did, which is what a server checks a call by, and then the client's own.
	shown []*tool.Definition
	// searches is nil unless the client hides our tools behind its search.
	searches []offer.Found
}

// anyArguments is the schema of a client's own tool, whose calls are not ours to check.
var anyArguments = []byte(`{"type":"object","additionalProperties":true}`)

func (p *Program) viewOf(names *directory, request *sent.Request) (*view, error) {
	members, err := p.reader.Members(request)
	if err != nil {
		return nil, failed("%s sent a request that cannot be used: %v", names.client.Name, err)
	}
	v := &view{List: request.Tools, directory: names, request: request, members: members}
	v.given = map[*tool.Definition]sent.Member{}
	var own []*tool.Definition
	for _, m := range members {
		if m.Hidden {
			continue
		}
		if t := names.find(m.Namespace, m.Name, members); t != nil {
			v.given[t.Definition] = m
		} else if wire.HostedType(m.Definition) == "" {
			own = append(own, &tool.Definition{Name: toolname.OfClient + m.Name, Parameters: anyArguments})
		} else {
			own = append(own, m.Definition)
		}
	}
	for _, t := range names.tools {
		if _, has := v.given[t.Definition]; has || v.scripts() {
			v.shown = append(v.shown, t.Definition)
		}
	}
	v.shown = append(v.shown, own...)
	return v, nil
}

// Shown implements [offer.Offer].
func (v *view) Shown() []*tool.Definition { return v.shown }

// Searches implements [offer.Offer].
func (v *view) Searches() ([]offer.Found, bool) { return v.searches, v.searches != nil }

func (v *view) has(own ownTool) bool {
	return slices.ContainsFunc(v.members, func(m sent.Member) bool { return v.isOwn(m, own) })
}

func (v *view) isOwn(m sent.Member, own ownTool) bool {
	return own.name != "" && m.Name == own.name && v.find(m.Namespace, m.Name, v.members) == nil
}

// scripts reports whether the model must write a script to call our tools.
func (v *view) scripts() bool { return len(v.given) == 0 && v.has(v.client.script) }

// hides reports whether the model must search for some of our tools.
func (v *view) hides() bool { return len(v.given) < len(v.tools) && v.has(v.client.search) }

// lacksServer names a server of which the request holds no trace, or is "".
func (v *view) lacksServer() string {
	arrived := map[string]bool{}
	for _, t := range v.tools {
		_, has := v.given[t.Definition]
		arrived[t.server] = arrived[t.server] || has
	}
	text := ""
	if v.hides() || v.scripts() {
		text = loosened(v.request.Text())
	}
	for _, t := range v.tools {
		prefix := strings.TrimRight(loosened(v.prefixOf(t.server)), "_")
		if !arrived[t.server] && (text == "" || !strings.Contains(text, prefix)) {
			return t.server
		}
		arrived[t.server] = true
	}
	return ""
}

// reading is a reply's calls, sorted by whose they are.
type reading struct {
	// judged holds those of our tools and of the client's own, in the suite's names.
	judged []wire.Call
	// queries holds those of its searches, and scripts the code that it would have run.
	queries, scripts []string
	// callsBuiltIn is set where the client would run something of its own.
	callsBuiltIn bool
}

func (v *view) read(reply *wire.Reply) reading {
	var r reading
	for _, arguments := range reply.ClientSearches {
		r.queries = append(r.queries, queryIn(arguments))
	}
	r.callsBuiltIn = slices.ContainsFunc(reply.Hosted, func(call wire.HostedCall) bool { return call.Waits })
	for i, call := range reply.Calls {
		namespace := ""
		if i < len(reply.Namespaces) {
			namespace = reply.Namespaces[i]
		}
		switch t := v.find(namespace, call.Name, v.members); {
		case t != nil:
			r.judged = append(r.judged, wire.Call{ID: call.ID, Name: t.Name,
				Arguments: v.ownArguments(t, call.Arguments)})
		case call.Name == v.client.search.name && v.has(v.client.search):
			r.queries = append(r.queries, queryIn(call.Arguments))
		case call.Name == v.client.script.name && v.scripts():
			r.scripts = append(r.scripts, call.Arguments)
			v.readScript(&r, call)
		default:
			call.Name = toolname.OfClient + call.Name
			if !gjson.Parse(call.Arguments).IsObject() {
				call.Arguments = jsonx.Pair("input", jsonx.NewString(call.Arguments)).String()
			}
			r.judged = append(r.judged, call)
			r.callsBuiltIn = true
		}
	}
	return r
}

var scriptCall = lazy.Regexp(`\btools\s*(?:\??\.\s*|\[\s*["'\x60])(\w+)`)

// readScript finds the client's own tools that a script names. Our stub would not see those being called.
func (v *view) readScript(r *reading, script wire.Call) {
	for _, match := range scriptCall().FindAllStringSubmatch(script.Arguments, -1) {
		isItsServer := func(t served) bool { return strings.HasPrefix(match[1], loosened(v.prefixOf(t.server))) }
		if !slices.ContainsFunc(v.tools, isItsServer) {
			arguments := jsonx.Pair("script", jsonx.NewString(script.Arguments)).String()
			r.judged = append(r.judged, wire.Call{ID: script.ID, Name: toolname.OfClient + match[1],
				Arguments: arguments})
			r.callsBuiltIn = true
		}
	}
}

func queryIn(arguments string) string {
	return cmp.Or(wire.Object(arguments).Get("query").Str(), arguments)
}

// ownArguments leaves out those that the client added to a tool's schema for itself, and that no server gets.
func (v *view) ownArguments(t *served, arguments string) string {
	given, has := v.given[t.Definition]
	parsed, err := jsonx.Parse([]byte(arguments))
	if !has || err != nil || !parsed.Is(jsonx.Object) {
		return arguments
	}
	theirs := tool.SchemaOf(given.Definition).Source().Get("properties")
	isAdded := func(name string) bool {
		return theirs.Get(name) != nil && !bytes.Contains(t.Parameters, []byte(jsonx.Quote(name)))
	}
	if !slices.ContainsFunc(parsed.Keys(), isAdded) {
		return arguments
	}
	return parsed.Keep(func(name string) bool { return !isAdded(name) }).String()
}
