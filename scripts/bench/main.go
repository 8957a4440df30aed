//go:build linux

// Command bench measures tooltrial beside a bare HTTP client and its peers, against one server on loopback.
// docs/performance.md gives the method and the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

func main() {
	binary := flag.String("tooltrial", "tooltrial", "the binary to measure")
	peers := flag.String("peers", "", "the folder that scripts/bench/install-peers filled; left out, the peers are not measured")
	bare := flag.Bool("bare", false, "act as the bare client, given a URL, a file of bodies and a number of requests")
	flag.Parse()
	run := func() error { return measure(*binary, *peers) }
	if *bare {
		run = func() error { return postBodies(flag.Arg(0), flag.Arg(1), flag.Arg(2)) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	binary, folder string
	server         *server
	err            error
}

// cost is what a process and its children used.
type cost struct {
	cpu, wall time.Duration
	peakMiB   float64
}

func measure(binary, peers string) error {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	b := &bench{binary: binary, folder: folder, server: newServer()}
	defer b.server.Close()
	for _, tools := range []int{20, 128} {
		b.overhead(tools, peers)
	}
	b.startUp()
	b.growth()
	b.inFlight()
	return errors.Join(b.err, os.RemoveAll(folder))
}

func (b *bench) write(name string, text []byte) string {
	path := filepath.Join(b.folder, name)
	b.err = errors.Join(b.err, os.WriteFile(path, text, 0o600))
	return path
}

// say prints no figure after a failure, which would read as a very fast run.
func (b *bench) say(format string, figures ...any) {
	if b.err == nil {
		fmt.Printf(format, figures...)
	}
}

// run also checks that the command made exactly so many requests, so that one which did no work cannot look fast.
func (b *bench) run(requests int, command *exec.Cmd) cost {
	if b.err != nil {
		return cost{}
	}
	before, start := b.server.requests.Load(), time.Now()
	output, err := command.CombinedOutput()
	if made := b.server.requests.Load() - before; err != nil || made != int64(requests) {
		b.err = errors.Join(b.err, err, fmt.Errorf("%v made %d requests of %d:\n%s", command.Args, made, requests, output[max(len(output)-2000, 0):]))
		return cost{}
	}
	state := command.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), float64(usage.Maxrss) / 1024}
}

// sweep runs tooltrial with scoring, a gate and a run file.
func (b *bench) sweep(suite string, trials, repeat, tools int, more ...string) cost {
	args := []string{"sweep", suite, "--model", "m", "--base-url", b.server.URL + "/v1", "--counts", strconv.Itoa(tools),
		"--repeat", strconv.Itoa(repeat), "--min-pass", "1", "--out", filepath.Join(b.folder, "run.jsonl")}
	command := exec.Command(b.binary, append(args, more...)...)
	command.Env = []string{"OPENAI_API_KEY=" + key}
	return b.run(trials, command)
}

func median(costs []cost, by func(cost) time.Duration) cost {
	slices.SortFunc(costs, func(a, b cost) int { return int(by(a) - by(b)) })
	return costs[len(costs)/2]
}

func byCPU(c cost) time.Duration { return c.cpu }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func (b *bench) overhead(tools int, peers string) {
	const cases, repeat, rounds = 100, 300, 9
	suite := b.write("suite.json", suiteOf(cases, 0))
	bodies := b.server.capture(func() { b.sweep(suite, cases, 1, tools) })
	file := b.write("bodies.jsonl", bodies)
	var own, bare []cost
	for range rounds {
		own = append(own, b.sweep(suite, cases*repeat, repeat, tools))
		bare = append(bare, b.run(cases*repeat, exec.Command(os.Args[0], "-bare", b.server.URL+"/v1/chat/completions", file, strconv.Itoa(cases*repeat))))
	}
	perTrial, perPost := milliseconds(median(own, byCPU).cpu)/(cases*repeat), milliseconds(median(bare, byCPU).cpu)/(cases*repeat)
	b.say("%d tools: bare client %.3f ms of CPU a request; tooltrial %.3f ms a trial, %.2f times that\n", tools, perPost, perTrial, perTrial/perPost)
	if peers == "" {
		return
	}
	// The difference of two sizes leaves out a peer's start.
	const few, many = 20, 120
	for _, peer := range []peer{{"promptfoo", b.promptfoo}, {"Inspect AI", b.inspect}} {
		small, large := b.run(few, peer.command(peers, bodies, few)), b.run(many, peer.command(peers, bodies, many))
		perCase := milliseconds(large.cpu-small.cpu) / (many - few)
		b.say("%d tools: %s %.1f ms of CPU a case, %.0f times tooltrial's; %.0f MiB\n", tools, peer.name, perCase, perCase/perTrial, large.peakMiB)
	}
}

func (b *bench) startUp() {
	suite := b.write("suite.json", suiteOf(1, 0))
	var costs []cost
	for range 21 {
		costs = append(costs, b.sweep(suite, 1, 1, 20))
	}
	b.say("one case: %.1f ms from start to exit\n", milliseconds(median(costs, func(c cost) time.Duration { return c.wall }).wall))
}

func (b *bench) growth() {
	for _, step := range []struct {
		what       string
		small, big [3]int // cases, repeats, pool
	}{
		{"trials", [3]int{100, 200, 0}, [3]int{100, 2000, 0}},
		{"cases", [3]int{2000, 1, 0}, [3]int{20000, 1, 0}},
		{"pool", [3]int{100, 20, 1000}, [3]int{100, 20, 10000}},
	} {
		at := func(size [3]int) cost {
			return b.sweep(b.write("suite.json", suiteOf(size[0], size[2])), size[0]*size[1], size[1], 20)
		}
		small, big := at(step.small), at(step.big)
		b.say("ten times the %s: %.1f times the CPU; %d trials in %.0f MiB\n", step.what, big.cpu.Seconds()/small.cpu.Seconds(), step.big[0]*step.big[1], big.peakMiB)
	}
}

func (b *bench) inFlight() {
	const workers, seconds = 512, 10
	b.server.delay.Store(int64(time.Second))
	before := b.server.connections.Load()
	used := b.sweep(b.write("suite.json", suiteOf(workers, 0)), workers*seconds, seconds, 20, "--concurrency", strconv.Itoa(workers))
	b.say("%d in flight at 1 s: %.1f%% of the ideal rate, %d requests on %d connections\n",
		workers, 100*seconds/used.wall.Seconds(), workers*seconds, b.server.connections.Load()-before)
}
