package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

var _ = Describe("a sweep that is cut short", func() {
	const trials, concurrency = 36 * 3 * 6, 4
	var folder string
	var asked atomic.Int64
	var args []string
	var reached chan struct{}
	var after atomic.Int64

	BeforeEach(func() {
		folder = GinkgoT().TempDir()
		reached = make(chan struct{}, 1)
		asked.Store(0)
		mock := mockmodel.New(nil)
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if asked.Add(1) == after.Load() {
				reached <- struct{}{}
			}
			mock.ServeHTTP(w, r)
		}))
		args = []string{"sweep", "example:shop", "--model", "m", "--base-url", server.URL,
			"--counts", "5,10,20", "--repeat", "6",
			"--concurrency", strconv.Itoa(concurrency), "--record", "answers.jsonl", "--out", "run.jsonl"}
	})
	cut := func(with os.Signal, requests int) *gexec.Session {
		after.Store(asked.Load() + int64(requests))
		session := start(folder, append([]string{"tooltrial"}, args...)...)
		Eventually(reached, patience, time.Millisecond).Should(Receive())
		return session.Signal(with).Wait(patience)
	}

	It("by kills ends with each trial once, and repeats only what was in flight", func() {
		const kills = 4
		random := rand.New(rand.NewPCG(1, 2))
		for range kills {
			cut(os.Kill, 1+random.IntN(80))
			Expect(tooltrial(folder, "report", "run.jsonl").ExitCode()).To(BeElementOf(2, 3))
		}
		Expect(tooltrial(folder, args...)).To(gexec.Exit(0))
		seen := map[string]bool{}
		for _, t := range Must(runfile.Load(filepath.Join(folder, "run.jsonl"))).Trials {
			Expect(seen).NotTo(HaveKey(fmt.Sprint(t.Case, t.ToolCount, " ", t.Repeat)))
			seen[fmt.Sprint(t.Case, t.ToolCount, " ", t.Repeat)] = true
		}
		Expect(seen).To(HaveLen(trials))
		Expect(asked.Load()).To(BeNumerically("<=", trials+kills*concurrency))
	})

	It("by Ctrl-C prints a partial report, and a command that resumes", func() {
		session := cut(os.Interrupt, 20)
		Expect(session).To(And(gexec.Exit(3), gbytes.Say("INCOMPLETE.*partial")))
		lines := strings.Split(strings.TrimSpace(string(session.Err.Contents())), "\n")
		Expect(start(folder, Must(shellquote.Split(lines[len(lines)-1]))...).Wait(patience)).To(gexec.Exit(0))
		Expect(asked.Load()).To(BeEquivalentTo(trials))
	})

	It("by a full disk stops, and resumes from what was written", func() {
		limit := []string{"sh", "-c", `ulimit -f 200; trap '' XFSZ; exec tooltrial "$@"`, "sh"}
		limited := start(folder, append(limit, args[:len(args)-2]...)...)
		Expect(limited.Wait(patience)).To(gexec.Exit(3))
		Expect(tooltrial(folder, args...)).To(gexec.Exit(0))
		Expect(asked.Load()).To(BeNumerically("<=", trials+2*concurrency))
	})
})

var _ = Describe("an MCP server over HTTP", func() {
	const schema = `{"type":"object","properties":{"z":{"type":"number","maximum":1.0},` +
		`"a":{"type":"integer","minimum":12345678901234567890}}}`

	It("is listed page by page, with a sign-in header and each schema's bytes, and never called", func() {
		server := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 2})
		for _, name := range []string{"one", "two", "three"} {
			tool := &mcp.Tool{Name: name, Description: "Count to " + name + ".", InputSchema: json.RawMessage(schema)}
			server.AddTool(tool, nil)
		}
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
		guarded := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer secret-0123" {
				http.Error(w, "sign in", http.StatusUnauthorized)
				return
			}
			handler.ServeHTTP(w, r)
		}))
		folder := GinkgoT().TempDir()
		signedIn := []string{"--mcp", guarded.URL, "--header", "Authorization: Bearer secret-0123"}
		Expect(tooltrial(folder, "tools", "--mcp", guarded.URL)).To(gexec.Exit(2))
		listed := tooltrial(folder, append([]string{"tools"}, signedIn...)...).Out.Contents()
		Expect(gjson.GetBytes(listed, "#.function.parameters|@ugly").Raw).
			To(Equal("[" + schema + "," + schema + "," + schema + "]"))

		suite := []byte(`cases: [{prompt: Count to two, expect: [two]}]`)
		Expect(os.WriteFile(filepath.Join(folder, "s.yaml"), suite, 0o600)).To(Succeed())
		commands := [][]string{{"lint"}, {"init"}, {"run", "s.yaml", "--model", "mock", "--out", "run.jsonl"}}
		for _, command := range commands {
			Expect(tooltrial(folder, append(command, signedIn...)...)).To(gexec.Exit(0))
		}
		Expect(Read(filepath.Join(folder, "run.jsonl"))).NotTo(ContainSubstring("secret"))
		Expect(guarded.Requests()).NotTo(ContainElement(ContainSubstring("tools/call")))
	})
})

var _ = Describe("the GitHub Action's script", func() {
	var folder string
	BeforeEach(func() { folder = GinkgoT().TempDir() })
	action := func(inputs ...string) *gexec.Session {
		env := []string{"env", "GITHUB_STEP_SUMMARY=summary.md"}
		command := slices.Concat(env, inputs, []string{Root("scripts", "action")})
		return start(folder, command...).Wait(patience)
	}

	It("annotates a failing case's line, writes the summary, and takes inputs as data", func() {
		const name = "a b; touch pwned $(touch pwned).yaml"
		suite := []byte("tools: [{name: t}]\ncases:\n  - {prompt: Hello, expect: [t]}\n")
		Expect(os.WriteFile(filepath.Join(folder, name), suite, 0o600)).To(Succeed())
		Expect(action("INPUT_FILES="+name, "INPUT_MODEL=mock")).
			To(And(gexec.Exit(1), gbytes.Say(`\n::error file=a b.*,line=3`)))
		Expect(Read(filepath.Join(folder, "summary.md"))).To(ContainSubstring("FAIL"))
		Expect(filepath.Join(folder, "tooltrial-reports", "report.html")).To(BeARegularFile())
		Expect(filepath.Join(folder, "pwned")).NotTo(BeAnExistingFile())
	})

	It("asks until decided, within the margin", func() {
		shop := []string{"INPUT_FILES=example:shop", "INPUT_MODEL=mock"}
		Expect(action(append(shop, "INPUT_MIN_PASS=0", "INPUT_OUTPUT=before")...)).To(gexec.Exit(0))
		Expect(action(append(shop, "INPUT_BASELINE=before/run.jsonl", "INPUT_REPEAT=auto", "INPUT_MARGIN=0.2")...)).
			To(And(gexec.Exit(0), gbytes.Say("holds: a loss of 20 points")))
	})

	It("fetches the commit to gate against", func() {
		origin := newClone(map[string]string{"shop.yaml": Read(Root("suites", "examples", "shop.yaml"))})
		origin.git("checkout", "-b", "change")
		origin.edit("shop.yaml", "Check whether a product is in stock, and how many units are left.", "Gets data.")
		origin.commit()
		clone(folder).git("clone", "--depth=1", "--branch=change", "file://"+string(origin), ".")
		Expect(action("INPUT_FILES=shop.yaml", "INPUT_MODEL=mock", "INPUT_AGAINST=origin/main")).
			To(And(gexec.Exit(1), gbytes.Say("against origin/main: worse")))
	})

	It("merges shards and gates the whole", func() {
		for _, shard := range []string{"1", "2"} {
			Expect(action("INPUT_COMMAND=sweep", "INPUT_FILES=example:shop", "INPUT_MODEL=mock",
				"INPUT_COUNTS=5,20", "INPUT_SHARD="+shard+"/2", "INPUT_OUTPUT=shards/"+shard)).To(gexec.Exit(0))
		}
		Expect(action("INPUT_COMMAND=report", "INPUT_FILES=shards/*/run.jsonl", "INPUT_MIN_PASS=0.6")).To(gexec.Exit(0))
		Expect(action("INPUT_COMMAND=report", "INPUT_FILES=shards/*/run.jsonl", "INPUT_MIN_PASS=0.99")).
			To(gexec.Exit(1))
	})
})
