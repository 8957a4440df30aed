package app

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// directory tells which of the names that a client uses are those of our tools.
type directory struct {
	client *Client
	tools  []served
	// exact holds the tools by the names that the recipe gives them, and loose by those with every sign made alike.
	exact, loose map[string]*served
}

func newDirectory(client *Client, servers []*server) *directory {
	d := &directory{client: client, exact: map[string]*served{}, loose: map[string]*served{}}
	for _, s := range servers {
		d.tools = append(d.tools, s.tools...)
	}
	for i := range d.tools {
		t := &d.tools[i]
		d.exact[d.nameOf(*t)] = t
		if key := loosened(d.nameOf(*t)); d.loose[key] == nil {
			d.loose[key] = t
		}
	}
	return d
}

func loosened(name string) string { return notAlphanumeric().ReplaceAllString(name, "_") }

func joined(namespace, name string) string { return strings.TrimPrefix(namespace+" "+name, " ") }

// nameOf returns the name that a tool has if the client changes nothing of it, after any namespace.
func (d *directory) nameOf(t served) string {
	fill := strings.NewReplacer("{server}", t.server, "{tool}", t.listedName)
	return fill.Replace(joined(d.client.namespace, d.client.toolName))
}

// prefixOf returns what the names of all a server's tools start with.
func (d *directory) prefixOf(server string) string {
	prefix, _, _ := strings.Cut(d.nameOf(served{server: server, listedName: "\x00"}), "\x00")
	return prefix
}

// find returns nil for one of the client's own tools, and for a name that the model made up.
func (d *directory) find(namespace, name string, members []sent.Member) *served {
	// A call in no namespace is never ours where the client has them, whatever its name.
	if (namespace == "") != (d.client.namespace == "") {
		return nil
	}
	whole := joined(namespace, name)
	if t := d.exact[whole]; t != nil {
		return t
	}
	at := slices.IndexFunc(members, func(m sent.Member) bool { return m.Name == name && m.Namespace == namespace })
	if t := d.loose[loosened(whole)]; t != nil || at < 0 {
		return t
	}
	return d.shortened(whole, members[at].Definition)
}

// shortened finds the tool whose long name a client has cut, by what is left of both its ends and its description.
func (d *directory) shortened(whole string, given *tool.Definition) (best *served) {
	const leastKept = 24
	name := loosened(whole)
	most := 0
	for i, t := range d.tools {
		own := loosened(d.nameOf(t))
		kept := commonStart(name, own)
		if len(own) < len(name) || kept < max(leastKept, len(d.prefixOf(t.server))) {
			continue
		}
		kept += commonEnd(name, own)
		if t.Description != "" && strings.Contains(given.Description, t.Description) {
			kept += len(name)
		}
		if kept > most {
			best, most = &d.tools[i], kept
		}
	}
	return best
}

func commonStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func commonEnd(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
