package breakdown

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// noServer stands for the tools that belong to no server, such as the built-in distractors.
const noServer = "(no server)"

// ServerScore is how the tools of one MCP server fared, and what they did to the others'.
type ServerScore struct {
	Server string `json:"server"`
	// Tools counts those of its tools that were offered.
	Tools int `json:"tools"`
	// Pass and Selection cover the trials that expected one of its tools. They are nil where none did.
	Pass      *rates.Rate `json:"pass"`
	Selection *rates.Rate `json:"selection"`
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

type serverTallies struct{ pass, selection stats.Tally }

// countServers counts a trial once for each server whose tools it expected.
func (c *counters) countServers(each *runfile.Case, t *runfile.Trial) {
	var counted []string
	for _, name := range t.Expected {
		server := c.serverOf(name)
		if slices.Contains(counted, server) {
			continue
		}
		counted = append(counted, server)
		key := serverCase{server, each}
		tallies := c.byServer[key]
		tallies.pass.Add(t.Status == runfile.Pass)
		if t.Selection != nil {
			tallies.selection.Add(*t.Selection)
		}
		c.byServer[key] = tallies
	}
}

func (c *counters) serverOf(tool string) string { return cmp.Or(c.series.Run.Servers[tool], noServer) }

// serverScores scores each server, the one that took most from the others first, and lists who took whose calls.
// Both are nil unless the run has several servers.
func (c *counters) serverScores() ([]ServerScore, []Confusion) {
	if len(slices.Compact(slices.Sorted(maps.Values(c.series.Run.Servers)))) < 2 {
		return nil, nil
	}
	scores := map[string]*ServerScore{}
	offered := map[string]*ServerScore{}
	for _, t := range c.series.Run.Tools() {
		if offered[t.Name] != nil {
			continue
		}
		server := c.serverOf(t.Name)
		if scores[server] == nil {
			scores[server] = c.serverRates(server)
		}
		scores[server].Tools++
		offered[t.Name] = scores[server]
	}
	stolen := map[WrongCall]int{}
	for pair, n := range c.confusions {
		loser, taker := offered[pair.Want], offered[pair.Got]
		switch {
		case taker == nil || taker == loser:
		case loser == nil:
			taker.Unwanted += n
		default:
			taker.Took += n
			loser.Lost += n
			stolen[WrongCall{Want: loser.Server, Got: taker.Server}] += n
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
func (c *counters) serverRates(server string) *ServerScore {
	var passes, selections []stats.Tally
	for _, each := range c.series.Run.Cases {
		tallies := c.byServer[serverCase{server, each}]
		if tallies.pass.Repeats > 0 {
			passes = append(passes, tallies.pass)
		}
		if tallies.selection.Repeats > 0 {
			selections = append(selections, tallies.selection)
		}
	}
	return &ServerScore{Server: server, Pass: rates.Of(passes), Selection: rates.Of(selections)}
}
