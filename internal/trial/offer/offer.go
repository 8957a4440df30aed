// Package offer says which tools a request holds. The suite's own list, a sweep's count and what a variant makes of
// either are each a [List]. A [Search] puts a list behind retrieval, and so changes between replies.
//
// A new way to choose tools is a further [Offer] here. The package assumes that no list has two tools of one name.
package offer

import (
	"cmp"
	"context"
	"errors"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Offer is the tools of one conversation, which shows it all that is said.
type Offer interface {
	// Tools returns the definitions of the next request, in order. The caller must not change them.
	Tools() []*tool.Definition
	// Shown returns those that the model has, against which its calls are judged. A request may hold more.
	Shown() []*tool.Definition
	// SeeMessage is given the text of a user's message, before the request that holds it.
	SeeMessage(ctx context.Context, text string) error
	// SeeReply is given each reply before it is judged.
	SeeReply(reply *wire.Reply)
	// Owns reports whether a call is of the offer's own tool. Such a call is not judged, and Answer gives its result.
	Owns(call wire.Call) bool
	Answer(ctx context.Context, call wire.Call) (result string, err error)
	// Searches returns the searches so far, and whether the offer is one that searches at all.
	Searches() (searches []Found, searching bool)
}

// List offers the same tools whatever is said, so trials may share it.
type List []*tool.Definition

// Tools returns the list.
func (l List) Tools() []*tool.Definition { return l }

// Shown returns the list.
func (l List) Shown() []*tool.Definition { return l }

// SeeMessage does nothing.
func (List) SeeMessage(context.Context, string) error { return nil }

// SeeReply does nothing.
func (List) SeeReply(*wire.Reply) {}

// Owns reports false.
func (List) Owns(wire.Call) bool { return false }

// Answer is never called, as a list owns no call.
func (List) Answer(context.Context, wire.Call) (string, error) { return "", errors.ErrUnsupported }

// Searches reports that there are none.
func (List) Searches() ([]Found, bool) { return nil, false }

// Replacements are a variant's definitions, by the names of those that they replace.
type Replacements map[string]*tool.Definition

// Replacing returns base with each replacement in the place of its original. It adds no tool.
func Replacing(base List, replacements Replacements) List {
	if len(replacements) == 0 {
		return base
	}
	tools := make(List, len(base))
	for i, d := range base {
		tools[i] = cmp.Or(replacements[d.Name], d)
	}
	return tools
}
