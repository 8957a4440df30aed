package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// NoServer stands for the tools that belong to no server, such as the built-in distractors.
const NoServer = "(no server)"

// ServerScore is how the tools of one MCP server fared, and what they did to the others'.
type ServerScore struct {
	Server string `json:"server"`
	// Tools counts those of its tools that were offered.
	Tools int `json:"tools"`
	// Pass and Selection cover the trials that expected one of its tools. They are nil where none did.
	Pass      *Rate `json:"pass"`
	Selection *Rate `json:"selection"`
	// Took counts the calls that it got in the place of another server, and Lost those that went the other way.
	Took int `json:"took"`
	Lost int `json:"lost"`
	// Unwanted counts its calls that took no other's place: extra and forbidden ones.
	Unwanted int `json:"unwanted"`
}

// serverCase is one case among the trials that expected a server's tools.
type serverCase struct {
	server string
	each   *runfile.Case
}

type serverTallies struct{ pass, selection tally }

// countServers counts a trial once for each server whose tools it expected.
func (c *counters) countServers(r *Run, each *runfile.Case, t *runfile.Trial) {
	var counted []string
	for _, name := range t.Expected {
		server := r.serverOf(name)
		if slices.Contains(counted, server) {
			continue
		}
		counted = append(counted, server)
		key := serverCase{server, each}
		tallies := c.byServer[key]
		tallies.pass.add(t.Status == runfile.Pass)
		if t.Selection != nil {
			tallies.selection.add(*t.Selection)
		}
		c.byServer[key] = tallies
	}
}

func (r *Run) serverOf(tool string) string { return cmp.Or(r.servers[tool], NoServer) }

// byServer scores each server, the one that took most from the others first, and lists who took whose calls.
// Both are nil unless the run has several servers.
func (s *Summary) byServer(a *arm) ([]ServerScore, []Confusion) {
	if len(slices.Compact(slices.Sorted(maps.Values(s.run.servers)))) < 2 {
		return nil, nil
	}
	scores := map[string]*ServerScore{}
	offered := map[string]*ServerScore{}
	for _, t := range s.run.tools {
		if t == nil || offered[t.Name] != nil {
			continue
		}
		server := s.run.serverOf(t.Name)
		if scores[server] == nil {
			scores[server] = s.serverRates(a, server)
		}
		scores[server].Tools++
		offered[t.Name] = scores[server]
	}
	stolen := map[mixUp]int{}
	for pair, n := range a.confusions {
		loser, taker := offered[pair.want], offered[pair.got]
		switch {
		case taker == nil || taker == loser:
		case loser == nil:
			taker.Unwanted += n
		default:
			taker.Took += n
			loser.Lost += n
			stolen[mixUp{want: loser.Server, got: taker.Server}] += n
		}
	}
	var list []ServerScore
	for _, score := range scores {
		list = append(list, *score)
	}
	slices.SortFunc(list, func(a, b ServerScore) int {
		return cmp.Or(b.Took-a.Took, b.Unwanted-a.Unwanted, cmp.Compare(a.Server, b.Server))
	})
	return list, listConfusions(stolen)
}

// serverRates pools each case over the tool counts, as byTag does.
func (s *Summary) serverRates(a *arm, server string) *ServerScore {
	var passes, selections []stats.Tally
	for _, each := range s.Cases {
		tallies := a.byServer[serverCase{server, each}]
		if tallies.pass.repeats > 0 {
			passes = append(passes, tallies.pass.wide())
		}
		if tallies.selection.repeats > 0 {
			selections = append(selections, tallies.selection.wide())
		}
	}
	return &ServerScore{Server: server, Pass: rateOf(passes), Selection: rateOf(selections)}
}
