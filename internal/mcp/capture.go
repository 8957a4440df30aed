package mcp

import (
	"fmt"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// capture holds texts as they arrive, up to a limit on them all. It is safe for concurrent use.
type capture struct {
	mutex sync.Mutex
	texts []*text
	size  int
}

type text struct {
	of      *capture
	content strings.Builder
}

// begin starts another text.
func (c *capture) begin() *text {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	next := &text{of: c}
	c.texts = append(c.texts, next)
	return next
}

func (t *text) Write(p []byte) (int, error) {
	t.of.mutex.Lock()
	defer t.of.mutex.Unlock()
	t.of.size += len(p)
	if t.of.size > document.MaxBytes {
		return 0, fmt.Errorf("it sent more than the limit of %d MiB", document.MaxBytes>>20)
	}
	return t.content.Write(p)
}

func (t *text) String() string {
	t.of.mutex.Lock()
	defer t.of.mutex.Unlock()
	return strings.TrimSpace(t.content.String())
}

// messages returns the one message that a text is, or each message of the stream that it is.
func (t *text) messages() []string {
	content := t.String()
	if strings.HasPrefix(content, "{") {
		return []string{content}
	}
	var messages []string
	for event := range wire.Events(content) {
		messages = append(messages, event.Data)
	}
	return messages
}

// instructions returns what the server said of itself when the session opened.
func (c *capture) instructions() string {
	instructions := ""
	for _, found := range c.results("instructions") {
		instructions = found.Str
	}
	return instructions
}

// pages returns each list of tools among the texts.
func (c *capture) pages() []string {
	var pages []string
	for _, tools := range c.results("tools") {
		if tools.IsArray() {
			pages = append(pages, tools.Raw)
		}
	}
	return pages
}

// results returns a member of each result among the texts that has it.
func (c *capture) results(name string) []gjson.Result {
	c.mutex.Lock()
	texts := c.texts
	c.mutex.Unlock()
	var found []gjson.Result
	for _, text := range texts {
		for _, message := range text.messages() {
			if member := gjson.Get(message, "result."+name); member.Exists() {
				found = append(found, member)
			}
		}
	}
	return found
}
