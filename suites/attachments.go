package suites

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Each use of a file is held in its case's messages, so their sum has a limit too.
const (
	maxAttachmentBytes = 20 << 20
	maxAttachedBytes   = 256 << 20
)

// attachmentKind is what a part of a message may hold, judged by the file's content.
type attachmentKind struct {
	label string
	types []string
}

var (
	imageKind = attachmentKind{
		label: "a PNG, JPEG, GIF or WebP image",
		types: []string{"image/png", "image/jpeg", "image/gif", "image/webp"},
	}
	documentKind = attachmentKind{label: "a PDF document", types: []string{"application/pdf"}}

	// A scheme has two letters or more: one is a drive on Windows.
	urlScheme = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]+:`)
)

// attach puts a file's data in the place of its path, in one part of a message.
func (p *parser) attach(part *jsonx.Value) {
	switch part.Get("type").Str() {
	case "image_url":
		image := part.Get("image_url")
		if p.isPath(image) {
			image = jsonx.Pair("url", image)
			part.Set("image_url", image)
		}
		p.embed(image.Get("url"), imageKind)
	case "input_image":
		p.embed(part.Get("image_url"), imageKind)
	case "file":
		p.attachDocument(part.Get("file"))
	case "input_file":
		p.attachDocument(part)
	}
}

func (p *parser) attachDocument(file *jsonx.Value) {
	data := file.Get("file_data")
	if !p.isPath(data) {
		return
	}
	// OpenAI refuses data that has no name.
	if !file.Get("filename").Given() {
		file.Set("filename", jsonx.NewString(filepath.Base(p.locate(data.Text))))
	}
	p.embed(data, documentKind)
}

// isPath tells a path from a URL, and from bare base 64, which some servers take and which has no dot.
func (p *parser) isPath(v *jsonx.Value) bool {
	text := v.Str()
	if text == "" || urlScheme().MatchString(text) {
		return false
	}
	if strings.Contains(text, ".") {
		return true
	}
	_, err := os.Lstat(p.locate(text))
	return err == nil
}

// embed turns a path into a data URL, and leaves any other value alone.
func (p *parser) embed(v *jsonx.Value, kind attachmentKind) {
	if !p.isPath(v) {
		return
	}
	url, err := p.dataURL(v.Text, kind)
	if err != nil {
		p.report(v.Position, "cannot send %q: %v", phrase.Clip(v.Text, 200), err)
		return
	}
	v.Text = url
}

func (p *parser) dataURL(written string, kind attachmentKind) (string, error) {
	path, err := p.sendable(written, maxAttachmentBytes)
	if err != nil {
		return "", err
	}
	if p.attachedBytes > maxAttachedBytes {
		return "", fmt.Errorf("the suite's images and documents pass the limit of %d MiB", maxAttachedBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	p.attachedBytes += len(data)
	mediaType := http.DetectContentType(data)
	if !slices.Contains(kind.types, mediaType) {
		return "", fmt.Errorf("its content is not %s", kind.label)
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
