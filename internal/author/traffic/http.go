package traffic

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// isHTTPEntry recognises an entry of a cassette or a HAR file, and a line of the form {"request", "response"}.
func isHTTPEntry(record gjson.Result) bool { return record.Get("request").Type != gjson.Null }

func readHTTPEntry(entry gjson.Result, visit func(wire.Exchange)) {
	x, err := exchangeIn(entry)
	if err != nil {
		x = wire.Exchange{Unusable: err.Error()}
	}
	visit(x)
}

var errNoBody = errors.New("the file holds no body for the request or for its reply; " +
	"save it again with bodies (for a HAR file, with content), or record with `tooltrial proxy`")

func exchangeIn(entry gjson.Result) (x wire.Exchange, err error) {
	request := entry.Get("request")
	response := entry.Get("response")
	x.URL = firstOf(request, "uri", "url", "path").Str
	x.API, _ = apis.AtURL(x.URL)
	method := cmp.Or(request.Get("method").Str, http.MethodPost)
	if x.URL != "" && x.API == nil || !strings.EqualFold(method, http.MethodPost) {
		return wire.Exchange{}, nil
	}
	x.Header = header(request.Get("headers"))
	x.Status = statusOf(entry, response)
	x.Request, err = bodyOf(request, "postData")
	if err != nil {
		return x, err
	}
	x.Response, err = bodyOf(response, "content")
	if err != nil {
		return x, err
	}
	if x.Request == "" || x.Response == "" && x.Status == http.StatusOK {
		return x, errNoBody
	}
	if x.URL == "" {
		x.API = apis.OfRequest(x.Request)
	}
	if x.API != nil {
		x.Request = x.API.Receive(x.URL, x.Request)
	}
	return x, nil
}

func statusOf(entry, response gjson.Result) int {
	given := firstOf(response, "status.code", "status_code", "code", "status")
	return int(cmp.Or(given.Int(), entry.Get("status").Int(), http.StatusOK))
}

// header reads headers kept as a mapping, or as HAR's list of names and values.
func header(given gjson.Result) http.Header {
	all := http.Header{}
	given.ForEach(func(name, values gjson.Result) bool {
		if given.IsArray() {
			all.Add(values.Get("name").Str, values.Get("value").Str)
			return true
		}
		for _, value := range values.Array() {
			all.Add(name.Str, value.Str)
		}
		return true
	})
	return all
}

// bodyOf returns the body of a request or a response. harKey is where HAR keeps it.
func bodyOf(message gjson.Result, harKey string) (string, error) {
	encoding := header(message.Get("headers")).Get("Content-Encoding")
	// Anthropic's reply has a content of its own.
	isReply := message.Get("role").Exists()
	if stored := firstOf(message, "parsed_body", "body", harKey); stored.Exists() && !isReply {
		if harKey == "content" && stored.Get("size").Exists() && !stored.Get("text").Exists() {
			return "", nil
		}
		return body(stored, encoding)
	}
	if firstOf(message, "method", "url", "uri", "headers").Exists() && apis.OfRequest(message.Raw) == nil {
		return "", nil
	}
	return body(message, encoding)
}

// body returns a body that is stored as text, as base64, or as the JSON that it held.
func body(v gjson.Result, encoding string) (string, error) {
	if v.Type != gjson.JSON {
		return v.String(), nil
	}
	text := v.Get("text")
	switch {
	case v.Get("base64_string").Exists():
		return fromBase64(v.Get("base64_string").Str, encoding)
	case v.Get("string").Exists():
		return body(v.Get("string"), encoding)
	case text.Type == gjson.String && v.Get("encoding").Str == "base64":
		return fromBase64(text.Str, encoding)
	case text.Type == gjson.String || v.Get("mimeType").Exists():
		return text.Str, nil
	case v.IsArray() && firstOf(v, "0.choices", "0.type").Exists():
		// Loggers keep a stream as the list of its chunks.
		var stream strings.Builder
		for _, chunk := range v.Array() {
			stream.WriteString("data: " + chunk.Get("@ugly").Raw + "\n\n")
		}
		return stream.String(), nil
	case v.Raw[1] == '\n' || v.Raw[1] == '\r':
		return v.Get("@ugly").Raw, nil
	}
	return v.Raw, nil
}

func fromBase64(encoded, encoding string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	if err != nil {
		return "", errors.New("a body is not valid base64")
	}
	return Unpack(data, encoding)
}
