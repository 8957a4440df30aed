package starter

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// writer turns content into the cases of a suite's file.
type writer struct {
	Content
	document *suitewriter.Document
	ids      suitewriter.IDs
	// describes is set for JSON, where a case's description must say what a comment would.
	describes    bool
	placeholders int
}

// cases returns each tool's drafts or, for one of the uncovered that has none, its placeholder.
func (w *writer) cases(tools, uncovered []*tool.Definition) *jsonx.Value {
	drafts := map[string][]*drafting.Case{}
	if w.Drafts != nil {
		for _, c := range w.Drafts.Cases {
			drafts[c.Tool.Name] = append(drafts[c.Tool.Name], c)
		}
	}
	cases := jsonx.NewArray()
	for _, d := range tools {
		for _, c := range drafts[d.Name] {
			cases.Items = append(cases.Items, w.drafted(c))
		}
		if len(drafts[d.Name]) == 0 && !w.OnlyDrafts && slices.Contains(uncovered, d) {
			c := w.newCase(d.Name, runfile.PlaceholderTag).Add("prompt", jsonx.NewString(placeholder(d)))
			cases.Items = append(cases.Items, c.Add("expect", texts(d.Name)))
			w.placeholders++
		}
	}
	return cases
}

func (w *writer) drafted(draft *drafting.Case) *jsonx.Value {
	c := w.newCase(draft.Name, draft.Tags...)
	if draft.Doubt != "" && w.describes {
		c.Add("description", jsonx.NewString(draft.Doubt))
	} else if draft.Doubt != "" {
		w.document.Comment(c, draft.Doubt)
	}
	c.Members = append(c.Members, draft.Fields.Members...)
	return c
}

func (w *writer) newCase(name string, tags ...string) *jsonx.Value {
	return jsonx.Pair("id", jsonx.NewString(w.ids.For(name))).Add("tags", texts(tags...))
}

// whole writes a new suite, under a heading that explains its tags.
func (w *writer) whole(root *jsonx.Value) ([]byte, error) {
	if w.describes {
		return append(jsonx.Indent(root.Append(nil)), '\n'), nil
	}
	if w.Drafts != nil && len(w.Drafts.Cases) > 0 {
		w.document.Comment(root, "The cases tagged model-written are drafts by "+w.Writer+
			". Read each before you rely on it, then remove the tag.")
	}
	if w.Drafts != nil && w.Drafts.Summary.ByMock {
		w.document.Comment(root, "Those tagged mock are templates that stand in for the mock, which cannot write.")
	}
	if w.placeholders > 0 {
		w.document.Comment(root,
			"A case tagged placeholder only repeats its tool's description, so its pass proves nothing. "+
				"Put a user's words in its place, add the arguments that you expect, and remove the tag.")
	}
	return w.document.YAML(root)
}

func texts(all ...string) *jsonx.Value {
	list := jsonx.NewArray()
	for _, text := range all {
		list.Items = append(list.Items, jsonx.NewString(text))
	}
	return list
}
