// Package offer says which tools a request holds. The suite's own list and a sweep's count are each a [List], and
// [Replacing] makes a variant of any offer. It assumes that no list has two tools of one name.
package offer

import (
	"cmp"
	"context"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Offer is the tools of a conversation at one point in it. It never changes, so trials may share it: the
// conversation shows it what is said, and goes on with the offer that it returns. An error stops the run.
type Offer interface {
	// Tools returns the definitions of the next request, in order. The caller must not change them.
	Tools() []*tool.Definition
	// AfterMessage sees the text of a user's message, before the request that holds it.
	AfterMessage(ctx context.Context, text string) (Offer, error)
	// AfterCalls sees the calls of a reply that a further request follows.
	AfterCalls(ctx context.Context, calls []wire.Call) (Offer, error)
}

// List offers the same tools whatever is said.
type List []*tool.Definition

// Tools returns the list.
func (l List) Tools() []*tool.Definition { return l }

// AfterMessage returns the list.
func (l List) AfterMessage(context.Context, string) (Offer, error) { return l, nil }

// AfterCalls returns the list.
func (l List) AfterCalls(context.Context, []wire.Call) (Offer, error) { return l, nil }

// Replacements are a variant's definitions, by the names of those that they replace.
type Replacements map[string]*tool.Definition

// Replacing offers what base does, with each replacement in the place of its original. It adds no tool.
func Replacing(base Offer, replacements Replacements) Offer {
	if len(replacements) == 0 {
		return base
	}
	return variant{base, replacements}
}

type variant struct {
	base         Offer
	replacements Replacements
}

func (v variant) Tools() []*tool.Definition {
	originals := v.base.Tools()
	tools := make([]*tool.Definition, len(originals))
	for i, d := range originals {
		tools[i] = cmp.Or(v.replacements[d.Name], d)
	}
	return tools
}

func (v variant) AfterMessage(ctx context.Context, text string) (Offer, error) {
	next, err := v.base.AfterMessage(ctx, text)
	return variant{next, v.replacements}, err
}

func (v variant) AfterCalls(ctx context.Context, calls []wire.Call) (Offer, error) {
	next, err := v.base.AfterCalls(ctx, calls)
	return variant{next, v.replacements}, err
}
