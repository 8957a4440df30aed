package app

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// stubPath starts that of each stub server, below a launch's address.
const stubPath = "/mcp/"

// server is an MCP server that lists some of a trial's tools.
type server struct {
	name, instructions string
	tools              []served
}

// served is a tool, with the name and the JSON that its server lists.
type served struct {
	*tool.Definition
	server, listedName, listed string
}

// serversOf sorts tools by the server in their names. instructed reports whether the model is to get instructions.
func serversOf(tools []*tool.Definition, fallback string, instructed func(string) bool) []*server {
	var servers []*server
	for _, d := range tools {
		if !tool.IsFunction(d) {
			continue
		}
		listed := wire.Object(string(tool.MCP(d)))
		prefix, bare := toolname.Split(listed.Get("name").Str())
		name := serverName(cmp.Or(prefix, fallback))
		at := slices.IndexFunc(servers, func(s *server) bool { return s.name == name })
		if at < 0 {
			at = len(servers)
			servers = append(servers, &server{name: name})
		}
		if instructions := tool.InstructionsOf(d); instructed(instructions) {
			servers[at].instructions = cmp.Or(servers[at].instructions, instructions)
		}
		listed.Set("name", jsonx.NewString(bare))
		servers[at].tools = append(servers[at].tools, served{d, name, bare, listed.String()})
	}
	return servers
}

// serverName returns a name that every client's settings take as a bare key.
func serverName(text string) string {
	return cmp.Or(strings.Trim(notInServerName().ReplaceAllString(text, "-"), "-"), "tools")
}

var notInServerName = lazy.Regexp(`[^A-Za-z0-9_-]+`)

func hashOf(servers []*server) string {
	var parts []string
	for _, s := range servers {
		parts = append(parts, s.name, s.instructions)
		for _, t := range s.tools {
			parts = append(parts, t.listed)
		}
	}
	return stable.Hash(parts...)
}

// stub serves those over streamable HTTP. It writes its own messages, as the SDK would sort a schema's properties.
type stub struct {
	servers []*server

	mutex sync.Mutex
	// version is the one that the client gave when it connected.
	version  string
	resultOf func(wire.Call) string
	calls    []runfile.Call
}

func (s *stub) serve(w http.ResponseWriter, r *http.Request, name string, body []byte) {
	at := slices.IndexFunc(s.servers, func(each *server) bool { return each.name == name })
	id := gjson.GetBytes(body, "id")
	switch {
	case at < 0:
		http.NotFound(w, r)
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case !id.Exists():
		w.WriteHeader(http.StatusAccepted)
	default:
		outcome := s.answer(s.servers[at], gjson.GetBytes(body, "method").Str, gjson.GetBytes(body, "params"))
		Response{http.StatusOK, `{"jsonrpc":"2.0","id":` + id.Raw + "," + outcome + "}"}.write(w)
	}
}

// answer returns the member of a response that holds its result or its error.
func (s *stub) answer(at *server, method string, params gjson.Result) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch method {
	case "initialize":
		s.version = params.Get("clientInfo.version").Str
		result := wire.Object(`{"capabilities":{"tools":{}}}`)
		result.Add("protocolVersion", jsonx.NewString(params.Get("protocolVersion").Str))
		result.Add("serverInfo", jsonx.Pair("name", jsonx.NewString(at.name)).Add("version", jsonx.NewString("1")))
		if at.instructions != "" {
			result.Add("instructions", jsonx.NewString(at.instructions))
		}
		return `"result":` + result.String()
	case "ping":
		return `"result":{}`
	case "tools/list":
		var listed []string
		for _, t := range at.tools {
			listed = append(listed, t.listed)
		}
		return `"result":{"tools":[` + strings.Join(listed, ",") + "]}"
	case "tools/call":
		return `"result":` + s.call(at, params.Get("name").Str, cmp.Or(params.Get("arguments").Raw, "{}"))
	}
	return `"error":{"code":-32601,"message":"Method not found"}`
}

func (s *stub) call(at *server, name, arguments string) string {
	const format = `{"content":[{"type":"text","text":%s}]%s}`
	i := slices.IndexFunc(at.tools, func(t served) bool { return t.listedName == name })
	if i < 0 || s.resultOf == nil {
		return fmt.Sprintf(format, `"There is no such tool."`, `,"isError":true`)
	}
	call := wire.Call{Name: at.tools[i].Name, Arguments: arguments}
	s.calls = append(s.calls, runfile.Call{Name: call.Name, Arguments: call.Arguments})
	result := s.resultOf(call)
	structured := ""
	// A client refuses a bare text from a tool that declares its output.
	if gjson.Get(at.tools[i].listed, "outputSchema").Exists() {
		structured = `,"structuredContent":` + structuredResult(result, gjson.Get(at.tools[i].listed, "outputSchema"))
	}
	return fmt.Sprintf(format, jsonx.Quote(result), structured)
}

// structuredResult returns a result that is an object as it is. Any other goes under the schema's only property.
func structuredResult(result string, schema gjson.Result) string {
	properties := wire.Object(schema.Get("properties").Raw)
	object := wire.Object(result)
	if len(properties.Members) != 1 || object.Get(properties.Members[0].Key) != nil {
		return object.String()
	}
	only := properties.Members[0]
	value, err := jsonx.Parse([]byte(result))
	if err != nil || only.Value.Get("type").Str() == "string" {
		value = jsonx.NewString(result)
	}
	return jsonx.Pair(only.Key, value).String()
}

// expect says how the calls from now on are answered, and returns those that have come so far.
func (s *stub) expect(resultOf func(wire.Call) string) (calls []runfile.Call) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.resultOf = resultOf
	calls, s.calls = s.calls, nil
	return calls
}

func (s *stub) clientVersion() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.version
}
