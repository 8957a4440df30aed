// Package cassette reads other tools' recordings of HTTP traffic: VCR.py,
// go-vcr and Ruby VCR cassettes, HAR, and two kinds of JSON Lines.
package cassette

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Exchange is a request and its answer, without headers.
type Exchange struct {
	// API is empty for a request to some other endpoint.
	API      wire.API
	Request  string
	Status   int
	Response string
}

// Read returns a file's exchanges in order. Lines of JSON Lines that cannot be read are reported.
func Read(path string, report document.Reporter) ([]Exchange, error) {
	text, err := document.ReadText(path, document.MaxTrafficBytes)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimSpace(text)
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if document.HasExtension(path, ".jsonl", ".ndjson") ||
		bytes.HasPrefix(first, []byte("{")) && bytes.HasSuffix(bytes.TrimSpace(first), []byte("}")) && gjson.GetBytes(first, "[request,messages]").Raw != "[]" {
		return readLines(text, report)
	}
	root, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	list := cmp.Or(root.First("interactions", "http_interactions"), root.Get("log").Get("entries"), root)
	if !list.Is(jsonx.Array) {
		return nil, document.Problem{File: path, Message: "this is not a cassette, a HAR file or JSON Lines of requests and responses"}
	}
	exchanges := make([]Exchange, len(list.Items))
	for i, entry := range list.Items {
		if exchanges[i], err = readEntry(entry); err != nil {
			return nil, document.Problem{File: path, Position: entry.Position, Message: err.Error()}
		}
	}
	return exchanges, nil
}

func parse(path string, text []byte) (*jsonx.Value, error) {
	if bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("[")) {
		v, err := document.Parse(".json", text)
		if problem, ok := err.(document.Problem); ok { //nolint:errorlint // Parse returns it unwrapped
			problem.File = path
			return nil, problem
		}
		return v, err
	}
	root, err := document.LoadYAML(path, text)
	if err != nil {
		return nil, err
	}
	markBinary(root)
	return document.FromYAML(path, root)
}

// markBinary rewrites each binary scalar as {base64_string: …}, which is how JSON cassettes hold one.
func markBinary(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && strings.HasSuffix(node.Tag, "binary") {
		node.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: "base64_string"}, {Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: node.Value}}
		node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
		return
	}
	for _, child := range node.Content {
		markBinary(child)
	}
}

func readEntry(entry *jsonx.Value) (exchange Exchange, err error) {
	request, response := entry.Get("request"), entry.Get("response")
	url := request.First("uri", "url", "path").Str()
	if exchange.API, _ = wire.APIOf(url); url != "" && exchange.API == "" {
		return exchange, nil
	}
	if method := request.Get("method").Str(); method != "" && !strings.EqualFold(method, "post") {
		return Exchange{}, nil
	}
	status := cmp.Or(response.Get("status").Get("code"), response.First("status_code", "code", "status"), entry.Get("status"), &jsonx.Value{})
	if exchange.Status, err = strconv.Atoi(status.Text); err != nil {
		exchange.Status = 200
	}
	if exchange.Request, err = body(cmp.Or(request.First("parsed_body", "body", "postData"), request)); err != nil {
		return exchange, err
	}
	if url == "" {
		exchange.API = apiOfBody(exchange.Request)
	}
	exchange.Response, err = body(cmp.Or(response.First("parsed_body", "body", "content"), response))
	return exchange, err
}

func apiOfBody(request string) wire.API {
	switch {
	case gjson.Get(request, "messages").Exists():
		return wire.Chat
	case gjson.Get(request, "input").Exists():
		return wire.Responses
	}
	return ""
}

// body returns a body that is stored as text, as base64, or as the JSON that it held.
func body(v *jsonx.Value) (string, error) {
	switch {
	case !v.Given():
		return "", nil
	case v.Get("base64_string") != nil:
		return unpack(v.Get("base64_string").Str())
	case v.Get("string") != nil:
		return body(v.Get("string"))
	case v.Get("text").Is(jsonx.String) && v.Get("encoding").Str() == "base64":
		return unpack(v.Get("text").Text)
	case v.Get("text").Is(jsonx.String) || v.Get("mimeType") != nil:
		return v.Get("text").Str(), nil
	case len(v.Items) > 0 && v.Items[0].First("choices", "type") != nil:
		// Loggers keep a stream as the list of its chunks.
		var stream strings.Builder
		for _, chunk := range v.Items {
			fmt.Fprintf(&stream, "data: %s\n\n", chunk)
		}
		return stream.String(), nil
	}
	return v.Plain(), nil
}

func unpack(encoded string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	if err != nil || !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return string(data), err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	if data, err = io.ReadAll(io.LimitReader(unzipped, wire.MaxBody+1)); len(data) > wire.MaxBody {
		return "", fmt.Errorf("a compressed body is larger than the limit of %d MiB", wire.MaxBody>>20)
	}
	return string(data), err
}

func readLines(text []byte, report document.Reporter) ([]Exchange, error) {
	var exchanges []Exchange
	for line := range document.Lines(text, report) {
		if line.Get("request") == nil && line.Get("messages") != nil {
			exchanges = append(exchanges, trainingExample(line)...)
		} else if exchange, err := readEntry(line); err != nil {
			report(line.Position, "%v", err)
		} else {
			exchanges = append(exchanges, exchange)
		}
	}
	return exchanges, nil
}

// trainingExample turns each assistant message of a fine-tuning example into the
// answer to those before it. A message of weight 0 is context, not a wanted answer.
func trainingExample(example *jsonx.Value) []Exchange {
	var exchanges []Exchange
	messages := example.Get("messages").Items
	for i, message := range messages {
		if weight := message.Get("weight"); message.Get("role").Str() != "assistant" || weight != nil && weight.Text == "0" {
			continue
		}
		request := jsonx.Pair("model", cmp.Or(example.Get("model"), jsonx.NewString("training-data"))).Add("messages", jsonx.NewArray(messages[:i]...)).
			Add("tools", example.First("tools", "functions")).Add("parallel_tool_calls", example.Get("parallel_tool_calls"))
		finish := "stop"
		if message.Get("tool_calls").Given() {
			finish = "tool_calls"
		}
		exchanges = append(exchanges, Exchange{wire.Chat, request.String(), 200,
			fmt.Sprintf(`{"choices":[{"index":0,"message":%s,"finish_reason":%q}]}`, message.Without("weight"), finish)})
	}
	return exchanges
}
