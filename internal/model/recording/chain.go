package recording

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// longRequest is the size from which a request is stored as what it adds to an earlier one.
// Each request of a chain repeats all before it, so whole ones grow with the square of the steps.
const longRequest = 16 << 10

// conversationID stands for a list of messages, and for whose it is.
type conversationID [sha256.Size]byte

// conversationIn returns a request's list of messages, if it has one.
func conversationIn(request []byte) gjson.Result {
	for _, api := range apis.All {
		if list := gjson.GetBytes(request, api.ListKey); list.IsArray() {
			return list
		}
	}
	return gjson.Result{}
}

func withList(request []byte, list gjson.Result, items []string) []byte {
	replacement := "[" + strings.Join(items, ",") + "]"
	return slices.Concat(request[:list.Index], []byte(replacement), request[list.Index+len(list.Raw):])
}

func rawItems(list gjson.Result) []string {
	var items []string
	for _, item := range list.Array() {
		items = append(items, item.Raw)
	}
	return items
}

// shorten leaves out of a long request the messages of the longest stored one that it continues.
// It returns the id by which later requests can continue this one. The caller holds the mutex.
func (f *File) shorten(x *exchange) (id conversationID, long bool) {
	if len(x.Request) < longRequest {
		return id, false
	}
	list := conversationIn(x.Request)
	items := rawItems(list)
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %d %s\n", x.Model, x.Case, x.Draw, gjson.GetBytes(x.Request, "tools").Raw)
	shared := 0
	for i, item := range items {
		fmt.Fprintln(digest, item)
		digest.Sum(id[:0])
		if earlier := f.conversations[id]; earlier != nil && earlier.outline < len(x.Request) && i < len(items)-1 {
			x.After = earlier.key
			shared = i + 1
		}
	}
	if shared > 0 {
		x.RequestBytes = len(x.Request)
		x.Request = withList(x.Request, list, items[shared:])
	}
	return id, len(items) > 0
}

// parent returns the exchange that e continues, or nil. It is the shorter, so a damaged file cannot loop.
func (f *File) parent(e *entry) *entry {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	if parent := f.byKey[e.after]; e.after != "" && parent != nil && parent.outline < e.outline {
		return parent
	}
	return nil
}

// whole reads an exchange with all of its request.
func (f *File) whole(e *entry) (*exchange, error) {
	x, err := f.unchained(e)
	x.Request = f.withTexts(x.Request)
	return x, err
}

func (f *File) unchained(e *entry) (*exchange, error) {
	x := new(exchange)
	if err := e.decode(x); err != nil || e.after == "" {
		return x, err
	}
	list := conversationIn(x.Request)
	parts := [][]string{rawItems(list)}
	for link := e; link.after != ""; {
		parent := f.parent(link)
		if parent == nil {
			return x, fmt.Errorf("the exchange %s continues %s, which the recording lacks", link.key, link.after)
		}
		text, err := parent.text()
		if err != nil {
			return x, err
		}
		parts = append(parts, rawItems(conversationIn([]byte(gjson.GetBytes(text, "request").Raw))))
		link = parent
	}
	slices.Reverse(parts)
	x.Request = withList(x.Request, list, slices.Concat(parts...))
	return x, nil
}
