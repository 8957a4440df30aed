//go:build linux

// Command bench measures tooltrial beside a bare HTTP client and its peers, against one server on loopback.
// docs/methods.md gives the method and the figures.
//
// It assumes Linux, for a child's peak memory, and a machine that is otherwise idle.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

func main() {
	binary := flag.String("tooltrial", "tooltrial", "the binary to measure")
	peers := flag.String("peers", "",
		"the folder that scripts/bench/install-peers filled; left out, the peers are not measured")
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
	before := b.server.requests.Load()
	start := time.Now()
	output, err := command.CombinedOutput()
	made := b.server.requests.Load() - before
	if err != nil || made != int64(requests) {
		tail := output[max(len(output)-2000, 0):]
		b.err = errors.Join(err, fmt.Errorf("%v made %d requests of %d:\n%s", command.Args, made, requests, tail))
		return cost{}
	}
	state := command.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), float64(usage.Maxrss) / 1024}
}

// sweep runs tooltrial with scoring, a gate and a run file.
func (b *bench) sweep(suite string, trials, repeat, tools int, more ...string) cost {
	args := []string{
		"sweep", suite, "--model", "m", "--base-url", b.server.URL + "/v1",
		"--counts", strconv.Itoa(tools), "--repeat", strconv.Itoa(repeat),
		"--min-pass", "1", "--out", filepath.Join(b.folder, "run.jsonl"),
	}
	command := exec.Command(b.binary, append(args, more...)...)
	command.Env = []string{"OPENAI_API_KEY=" + key}
	return b.run(trials, command)
}
