//go:build linux

package main

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// overhead compares the CPU of a trial with that of posting the same bytes.
func (b *bench) overhead(tools int, peers string) {
	const (
		cases  = 100
		repeat = 300
		trials = cases * repeat
		rounds = 9
	)
	suite := b.write("suite.json", suiteOf(cases, 0))
	bodies := b.server.capture(func() { b.sweep(suite, cases, 1, tools) })
	file := b.write("bodies.jsonl", bodies)
	var own, bare []time.Duration
	// The two take turns, so that a drift in the machine's speed touches both alike.
	for range rounds {
		own = append(own, b.sweep(suite, trials, repeat, tools).cpu)
		client := exec.Command(os.Args[0], "-bare", b.server.URL+"/v1/chat/completions", file, strconv.Itoa(trials))
		bare = append(bare, b.run(trials, client).cpu)
	}
	perTrial := milliseconds(median(own)) / trials
	perPost := milliseconds(median(bare)) / trials
	b.say("%d tools: bare client %.3f ms of CPU a request; tooltrial %.3f ms a trial, %.2f times that\n",
		tools, perPost, perTrial, perTrial/perPost)
	if peers == "" {
		return
	}
	for _, peer := range []peer{{"promptfoo", b.promptfoo}, {"Inspect AI", b.inspect}} {
		// The difference of two sizes leaves out a peer's start.
		const few, many = 20, 120
		small := b.run(few, peer.command(peers, bodies, few))
		large := b.run(many, peer.command(peers, bodies, many))
		perCase := milliseconds(large.cpu-small.cpu) / (many - few)
		b.say("%d tools: %s %.1f ms of CPU a case, %.0f times tooltrial's; %.0f MiB\n",
			tools, peer.name, perCase, perCase/perTrial, large.peakMiB)
	}
}

func (b *bench) startUp() {
	suite := b.write("suite.json", suiteOf(1, 0))
	var times []time.Duration
	for range 21 {
		times = append(times, b.sweep(suite, 1, 1, 20).wall)
	}
	b.say("one case: %.1f ms from start to exit\n", milliseconds(median(times)))
}

// size is how large a run is. A pool of 0 is the built-in one.
type size struct{ cases, repeat, pool int }

func (s size) trials() int { return s.cases * s.repeat }

func (b *bench) sweepAt(s size, more ...string) cost {
	suite := b.write("suite.json", suiteOf(s.cases, s.pool))
	return b.sweep(suite, s.trials(), s.repeat, 20, more...)
}

func (b *bench) growth() {
	b.tenfold("trials", size{cases: 100, repeat: 200}, size{cases: 100, repeat: 2000})
	b.tenfold("cases", size{cases: 2000, repeat: 1}, size{cases: 20000, repeat: 1})
	b.tenfold("pool", size{cases: 100, repeat: 20, pool: 1000}, size{cases: 100, repeat: 20, pool: 10000})
}

func (b *bench) tenfold(what string, small, big size) {
	before := b.sweepAt(small)
	after := b.sweepAt(big)
	b.say("ten times the %s: %.1f times the CPU; %d trials in %.0f MiB\n",
		what, after.cpu.Seconds()/before.cpu.Seconds(), big.trials(), after.peakMiB)
}

func (b *bench) inFlight() {
	const workers, seconds = 512, 10
	b.server.delay.Store(int64(time.Second))
	before := b.server.connections.Load()
	used := b.sweepAt(size{cases: workers, repeat: seconds}, "--concurrency", strconv.Itoa(workers))
	b.say("%d in flight at 1 s: %.1f%% of the ideal rate, %d requests on %d connections\n",
		workers, 100*seconds/used.wall.Seconds(), workers*seconds, b.server.connections.Load()-before)
}
