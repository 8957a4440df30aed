package gemini

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	endpointPath = lazy.Regexp(`^(.*/)?(models|tunedModels|endpoints)/(.+):(generateContent|streamGenerateContent)/*$`)
	// versionPath ends what comes before a model's name. Only Vertex has more than the version there.
	versionPath = lazy.Regexp(`(?:(?:^|/)v\d\w*)?(?:/projects/[^/]+/locations/[^/]+)?(?:/publishers/[^/]+)?/$`)
)

// endpoint is what a URL says.
type endpoint struct {
	base, model string
	stream      bool
}

func endpointIn(address string) (e endpoint, found bool) {
	path, _, _ := strings.Cut(address, "?")
	match := endpointPath().FindStringSubmatch(path)
	if match == nil {
		return endpoint{}, false
	}
	e.base = versionPath().ReplaceAllString(match[1], "")
	e.model = match[3]
	if plain, err := url.PathUnescape(e.model); err == nil {
		e.model = plain
	}
	if collection := match[2]; collection != "models" {
		e.model = collection + "/" + e.model
	}
	e.stream = match[4] == "streamGenerateContent"
	return e, true
}

// path returns the endpoint below its base.
func (e endpoint) path() string {
	resource := "models/" + url.PathEscape(bareModel(e.model))
	if name, tuned := strings.CutPrefix(e.model, "tunedModels/"); tuned {
		resource = "tunedModels/" + url.PathEscape(name)
	}
	if e.stream {
		return "v1beta/" + resource + ":streamGenerateContent?alt=sse"
	}
	return "v1beta/" + resource + ":generateContent"
}

// bareModel takes a name as Google's list of models has it, too.
func bareModel(name string) string { return strings.TrimPrefix(name, "models/") }

func (codec) CutEndpoint(path string) (base string, found bool) {
	if e, found := endpointIn(path); found {
		return e.base, true
	}
	return path, false
}

func (codec) Post(document []byte) (path string, body []byte) {
	var e endpoint
	var members []string
	for key, value := range gjson.ParseBytes(document).ForEach {
		switch key.Str {
		case "model":
			e.model = value.Str
		case "stream":
			e.stream = value.Bool()
		case "tools":
			members = append(members, `"tools":`+groupTools(value))
		default:
			members = append(members, jsonx.Quote(key.Str)+":"+value.Raw)
		}
	}
	return e.path(), []byte("{" + strings.Join(members, ",") + "}")
}

// groupTools puts all functions in one entry, after Gemini's own tools.
func groupTools(flat gjson.Result) string {
	var entries, functions []string
	for _, entry := range flat.Array() {
		if kind, _ := ownToolIn(entry); kind != "" {
			entries = append(entries, entry.Raw)
		} else {
			functions = append(functions, entry.Raw)
		}
	}
	if len(functions) > 0 {
		entries = append(entries, `{"functionDeclarations":`+list(functions)+"}")
	}
	return list(entries)
}

func list(items []string) string { return "[" + strings.Join(items, ",") + "]" }
