// Command tooltrial tests the tool definitions that are given to language models.
// Run it with --help, or see the README, for its commands.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/system/crash"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// version is set by the release script. Other builds take theirs from the module.
var version string

func main() {
	// Ballast spaces out collections while the live heap is small. It is never touched, so it costs no memory;
	// it comes in pieces because the runtime clears the whole of one that overlaps used pages.
	var ballast [44][]byte
	for i := range ballast {
		ballast[i] = make([]byte, 1<<20)
	}
	out := withhold.NewWriter(os.Stdout)
	console := terminal{Out: out, Err: withhold.NewWriter(os.Stderr)}
	code := run(interrupt.OnSignal(console.Say), os.Args[1:], console)
	_ = out.Flush() // every report ends in a line break, so little can be held back
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// dieOnSignal is for a command that has no files to finish.
func dieOnSignal(*cobra.Command, []string) { signal.Reset() }

func run(ctx context.Context, args []string, console terminal) int {
	root := rootCommand(console)
	root.SetArgs(args)
	err := crash.Catch(func() error { return root.ExecuteContext(ctx) })
	code, explained := errors.AsType[exitCode](err)
	if err != nil && !explained {
		console.Say("tooltrial: %v", err)
		code = badInput
	}
	_, unanswered := errors.AsType[*conversation.Failure](err)
	if _, stopped := errors.AsType[execute.StoppedError](err); stopped || unanswered {
		code = incomplete
	}
	return int(code)
}

func rootCommand(console terminal) *cobra.Command {
	root := &cobra.Command{
		Use:   "tooltrial",
		Short: "Test the tool definitions that you give to language models",
		Long: `tooltrial tests the tool definitions that you give to language models.

Exit codes: 0 fine, 1 a gate failed, 2 bad usage or input, 3 incomplete.`,
		Example: `  tooltrial audit --mcp 'python server.py'
  tooltrial audit tools.json --model MODEL
  tooltrial run suite.yaml --model MODEL --against main`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, found := debug.ReadBuildInfo(); found && version == "" {
		root.Version = info.Main.Version
	}
	root.SetOut(console.Out)
	root.SetErr(console.Err)
	root.SetFlagErrorFunc(withHelpHint)
	addCommands(root, console)
	return root
}
