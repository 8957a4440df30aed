package gemini

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	textTypes  = []string{"text", "input_text", "output_text", "refusal"}
	mediaTypes = []string{"image_url", "input_image", "file", "input_file", "input_audio"}
	// mimeTypes is fixed, where package mime would read the machine's own table and so change a request's bytes.
	mimeTypes = map[string]string{
		".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".gif": "image/gif",
		".heic": "image/heic", ".pdf": "application/pdf", ".txt": "text/plain", ".csv": "text/csv",
		".mp3": "audio/mp3", ".wav": "audio/wav", ".mp4": "video/mp4",
	}
)

func isText(part *jsonx.Value) bool { return slices.Contains(textTypes, part.Get("type").Str()) }

// isParts tells a list of a message's parts from a tool's own data.
func isParts(content *jsonx.Value) bool {
	first := content.At("/0")
	return isText(first) || slices.Contains(mediaTypes, first.Get("type").Str())
}

// contentParts converts the content of a suite's message. What it leaves out is empty, or is named by Lacks.
func contentParts(content *jsonx.Value) []*jsonx.Value {
	var parts []*jsonx.Value
	if content.Str() != "" {
		parts = append(parts, jsonx.Pair("text", content))
	}
	for _, part := range content.List() {
		if text := part.First("text", "refusal"); isText(part) && text.Str() != "" {
			parts = append(parts, jsonx.Pair("text", text))
		} else if converted := mediaPart(part); converted != nil {
			parts = append(parts, converted)
		}
	}
	return parts
}

func mediaParts(content *jsonx.Value) []*jsonx.Value {
	if !isParts(content) {
		return nil
	}
	return slices.DeleteFunc(contentParts(content), func(part *jsonx.Value) bool { return part.Get("text") != nil })
}

// mediaPart converts an image, a file or a sound. It returns nil for any other part, and for a file of OpenAI's.
func mediaPart(part *jsonx.Value) *jsonx.Value {
	switch part.Get("type").Str() {
	case "image_url", "input_image":
		return located(cmp.Or(part.At("/image_url/url").Str(), part.Get("image_url").Str()), "image/jpeg")
	case "file", "input_file":
		file := cmp.Or(part.Get("file"), part)
		mimeType := cmp.Or(file.Get("mime_type").Str(), mimeTypeOf(file.Get("filename").Str()))
		data := file.Get("file_data").Str()
		if data != "" && !strings.HasPrefix(data, "data:") {
			return inline(cmp.Or(mimeType, "application/pdf"), data)
		}
		return located(cmp.Or(data, file.Get("file_url").Str()), mimeType)
	case "input_audio":
		return inline("audio/"+part.At("/input_audio/format").Str(), part.At("/input_audio/data").Str())
	}
	return nil
}

func inline(mimeType, data string) *jsonx.Value {
	blob := jsonx.Pair("mimeType", jsonx.NewString(mimeType)).Add("data", jsonx.NewString(data))
	return jsonx.Pair("inlineData", blob)
}

// located converts a URL. guess is the type of one that does not tell its own, and may be empty.
func located(address, guess string) *jsonx.Value {
	if rest, isData := strings.CutPrefix(address, "data:"); isData {
		header, data, isBase64 := strings.Cut(rest, ";base64,")
		if !isBase64 {
			return nil
		}
		mimeType, _, _ := strings.Cut(header, ";")
		return inline(mimeType, data)
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return nil
	}
	file := jsonx.NewObject()
	if mimeType := cmp.Or(mimeTypeOf(parsed.Path), guess); mimeType != "" {
		file.Add("mimeType", jsonx.NewString(mimeType))
	}
	return jsonx.Pair("fileData", file.Add("fileUri", jsonx.NewString(address)))
}

func mimeTypeOf(name string) string { return mimeTypes[strings.ToLower(path.Ext(name))] }

// suitePart is the reverse of contentParts for one part. It returns nil for what is neither text nor media.
func suitePart(part *jsonx.Value) *jsonx.Value {
	typed := func(kind string, value *jsonx.Value) *jsonx.Value {
		return jsonx.Pair("type", jsonx.NewString(kind)).Add(kind, value)
	}
	if text := part.Get("text"); text != nil {
		return typed("text", text)
	}
	source := part.First("inlineData", "fileData")
	if source == nil {
		return nil
	}
	mimeType := source.Get("mimeType").Str()
	address := source.Get("fileUri")
	if address == nil {
		// The Python SDK writes bytes in the URL-safe alphabet, which a data URL does not take.
		data := strings.NewReplacer("-", "+", "_", "/").Replace(source.Get("data").Str())
		address = jsonx.NewString("data:" + mimeType + ";base64," + data)
	}
	switch {
	case strings.HasPrefix(mimeType, "image/"):
		return typed("image_url", jsonx.Pair("url", address))
	case source.Get("fileUri") != nil:
		return typed("file", jsonx.Pair("file_url", address).Add("mime_type", source.Get("mimeType")))
	}
	return typed("file", jsonx.Pair("file_data", address))
}
