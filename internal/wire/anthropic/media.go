package anthropic

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const pdf = "application/pdf"

var imageTypes = []string{"image/jpeg", "image/png", "image/gif", "image/webp"}

// blockOf converts a part of a suite's message. Where the API has no such block, lacking names what the part is.
// A part of a type that is not known here may be one of Anthropic's own, and goes as it is.
func blockOf(part *jsonx.Value) (block *jsonx.Value, lacking string) {
	switch part.Get("type").Str() {
	case "text", "input_text", "output_text":
		block = textBlock(part.Get("text").Str())
	case "refusal":
		block = textBlock(part.Get("refusal").Str())
	case "image_url", "input_image":
		image := part.Get("image_url")
		block, lacking = imageBlock(cmp.Or(image.Get("url"), image).Str())
	case "file", "input_file":
		block, lacking = documentBlock(cmp.Or(part.Get("file"), part))
	case "input_audio", "audio", "audio_url", "video_url":
		return part, "audio or video"
	default:
		return part, ""
	}
	return block.Add("cache_control", part.Get("cache_control")), lacking
}

// cutDataURL reads a data: URL whose content is in base64.
func cutDataURL(url string) (mediaType, data string, found bool) {
	head, data, _ := strings.Cut(url, ",")
	head = strings.ToLower(head)
	if !strings.HasPrefix(head, "data:") || !strings.HasSuffix(head, ";base64") {
		return "", "", false
	}
	mediaType, _, _ = strings.Cut(strings.TrimPrefix(head, "data:"), ";")
	return mediaType, data, true
}

func inlineSource(kind, mediaType, data string) *jsonx.Value {
	return typed(kind).Add("media_type", jsonx.NewString(mediaType)).Add("data", jsonx.NewString(data))
}

func imageBlock(url string) (block *jsonx.Value, lacking string) {
	mediaType, data, inline := cutDataURL(url)
	if !inline {
		if !strings.HasPrefix(strings.ToLower(url), "http") {
			lacking = "an image that is neither a web address nor data in base64"
		}
		return typed("image").Add("source", typed("url").Add("url", jsonx.NewString(url))), lacking
	}
	if mediaType == "image/jpg" {
		mediaType = "image/jpeg"
	}
	if !slices.Contains(imageTypes, mediaType) {
		lacking = "an image that is not JPEG, PNG, GIF or WebP"
	}
	return typed("image").Add("source", inlineSource("base64", mediaType, data)), lacking
}

func documentBlock(file *jsonx.Value) (block *jsonx.Value, lacking string) {
	source, lacking := documentSource(file)
	return typed("document").Add("source", source).Add("title", file.First("filename")), lacking
}

func documentSource(file *jsonx.Value) (source *jsonx.Value, lacking string) {
	if url := file.First("file_url"); url != nil {
		return typed("url").Add("url", url), ""
	}
	if id := file.First("file_id"); id != nil {
		if strings.HasPrefix(id.Str(), "file-") { // Anthropic's own start with file_
			lacking = "a file that is stored at OpenAI"
		}
		return typed("file").Add("file_id", id), lacking
	}
	content := file.Get("file_data").Str()
	mediaType, data, isURL := cutDataURL(content)
	if !isURL {
		return inlineSource("base64", pdf, content), "" // OpenAI takes a PDF as bare base64
	}
	if mediaType == pdf {
		return inlineSource("base64", pdf, data), ""
	}
	text, err := base64.StdEncoding.DecodeString(data)
	if err != nil || !strings.HasPrefix(mediaType, "text/") {
		return inlineSource("base64", mediaType, data), "a file that is neither PDF nor text"
	}
	return inlineSource("text", "text/plain", string(text)), ""
}

// partOf is the reverse of blockOf. It returns nil for a block that a suite cannot hold.
func partOf(block *jsonx.Value) *jsonx.Value {
	kind := block.Get("type").Str()
	source := block.Get("source")
	url := urlOf(source)
	switch {
	case kind == "text":
		return textBlock(block.Get("text").Str())
	case kind == "image" && url != nil:
		return typed("image_url").Add("image_url", jsonx.Pair("url", url))
	case kind != "document":
		return nil
	}
	file := jsonx.NewObject().Add("filename", block.First("title"))
	switch source.Get("type").Str() {
	case "url":
		file.Add("file_url", url)
	case "file":
		file.Add("file_id", source.Get("file_id"))
	case "base64", "text":
		file.Add("file_data", url)
	default:
		return nil
	}
	return typed("file").Add("file", file)
}

// urlOf returns a source's address, or its content as a data: URL, or nil.
func urlOf(source *jsonx.Value) *jsonx.Value {
	head := "data:" + source.Get("media_type").Str() + ";base64,"
	data := source.Get("data").Str()
	switch source.Get("type").Str() {
	case "base64":
		return jsonx.NewString(head + data)
	case "text":
		return jsonx.NewString(head + base64.StdEncoding.EncodeToString([]byte(data)))
	}
	return source.Get("url")
}
