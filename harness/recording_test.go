package harness_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("a recording", func() {
	var server *Server
	var options *harness.Options
	replay := func(all ...*suites.Suite) []*runfile.Trial {
		return run(&harness.Options{Replay: []string{options.Record}}, all...).Trials
	}
	BeforeEach(func() {
		server = Serve(mockmodel.New(nil))
		options = at(server)
		options.Record = Temp("answers.jsonl")
		options.Repeat = 2
	})

	It("replays chains and streams with no other option, and asks nothing twice", func() {
		options.Models[0].Stream = true
		options.Models[0].API = "responses"
		options.Seed = new(int64(9))
		first := run(options, example("chains")).Trials
		asked, written := len(server.Requests()), Read(options.Record)
		Expect(verdicts(replay(example("chains")))).To(Equal(verdicts(first)))
		Expect(verdicts(run(options, example("chains")).Trials)).To(Equal(verdicts(first)))
		Expect(server.Requests()).To(HaveLen(asked))
		Expect(Read(options.Record)).To(Equal(written))
	})

	It("keeps each repeat's own answer, and scores afresh", func() {
		options.Models[0].BaseURL = Serve(InTurn(Calls(paris), Calls(rome))).URL
		options.Concurrency = 1
		run(options, oneCase(wantParis))
		Expect(replay(oneCase(wantParis))).
			To(ConsistOf(HaveField("Status", runfile.Pass), HaveField("Status", runfile.Fail)))
		Expect(replay(oneCase(`expect: [weather]`))).To(HaveEach(HaveField("Status", runfile.Pass)))
	})

	It("says what changed where it has a gap", func() {
		run(options, oneCase(wantParis))
		tools := strings.Replace(toolsYAML, "in a city", "anywhere", 1)
		edited := Suite(tools + "cases: [{id: c, prompt: hello, " + wantParis + "}]")
		Expect(replay(edited)[0].Error.Message).
			To(And(ContainSubstring("description of `weather` differs"), ContainSubstring("--record")))
	})

	It("loses only the torn last line, wherever the file is cut", func() {
		options.Counts = []int{5, 10}
		want := verdicts(run(options, example("basics")).Trials)
		whole, random := Read(options.Record), rand.New(rand.NewPCG(7, 8))
		for range 10 {
			kept := whole[:random.IntN(len(whole))]
			Expect(os.WriteFile(options.Record, []byte(kept), 0o600)).To(Succeed())
			asked := len(server.Requests())
			Expect(verdicts(run(options, example("basics")).Trials)).To(Equal(want))
			intact := strings.Count(kept[:strings.LastIndex(kept, "\n")+1], `"type":"exchange"`)
			Expect(len(server.Requests()) - asked).To(Equal(len(want) - intact))
		}
	})

	It("stores each definition once", func() {
		options.Counts = []int{20, 40}
		run(options, example("shop"))
		Expect(strings.Count(Read(options.Record), "Check whether a product is in stock")).To(Equal(1))
		Expect(len(Read(options.Record))).To(BeNumerically("<", len(strings.Join(server.Requests(), ""))/4))
	})

	It("does not keep an outage", func() {
		options.Models[0].BaseURL = Serve(refusing(500, "down")).URL
		run(options, oneCase(wantParis))
		Expect(Read(options.Record)).NotTo(ContainSubstring(`"exchange"`))
	})

	It("is pruned to what a whole run uses", func() {
		run(options, example("basics"))
		options.PruneAll = true
		run(options, oneCase(wantParis))
		Expect(strings.Count(Read(options.Record), `"type":"exchange"`)).To(Equal(2))
		Expect(Read(options.Record)).NotTo(ContainSubstring("search_news"))
	})

	It("refuses a second writer", func() {
		second := *options
		var refusal error
		options.Repeat = 1
		options.Models = []harness.Model{{Name: "m", Handler: Answering(func(string) string {
			_, refusal = harness.Run(context.Background(), &second, oneCase(wantParis))
			return Says("Hello.")
		})}}
		run(options, oneCase(wantParis))
		Expect(refusal).To(MatchError(ContainSubstring("another")))
	})

	It("never takes the place of some other file", func() {
		options.Record = Write("notes.jsonl", `{"mine":true}`+"\n")
		Expect(harness.Run(context.Background(), options, oneCase(wantParis))).Error().To(HaveOccurred())
		Expect(Read(options.Record)).To(Equal(`{"mine":true}` + "\n"))
	})
})

var _ = Describe("spreading out", func() {
	sweepOptions := func() *harness.Options {
		options := mock()
		options.Counts = []int{5, 20}
		options.Repeat = 2
		return options
	}
	all := func() []*suites.Suite { return []*suites.Suite{example("shop"), example("chains")} }
	cellsOf := func(paths ...string) []byte {
		return Must(json.Marshal(Must(Must(reports.Read(paths...)).Report(nil)).Cells))
	}
	save := func(result *runfile.Run) string {
		var file bytes.Buffer
		Expect(result.Send(runfile.Writer(&file))).To(Succeed())
		return Write("run.jsonl", file.String())
	}

	It("merges shards to the unsharded result, and notices one missing or doubled", func() {
		var files, recordings []string
		for i := range 3 {
			options := sweepOptions()
			options.Shard = runfile.Shard{Index: i + 1, Of: 3}
			options.Record = Temp("r.jsonl")
			files = append(files, save(run(options, all()...)))
			recordings = append(recordings, options.Record)
		}
		plain := run(sweepOptions(), all()...)
		Expect(cellsOf(files[2], files[0], files[1])).To(MatchJSON(cellsOf(save(plain))))
		replayed := run(&harness.Options{Replay: recordings, Sweep: true}, all()...)
		Expect(verdicts(replayed.Trials)).To(Equal(verdicts(plain.Trials)))
		Expect(Must(Must(reports.Read(files[:2]...)).Report(nil)).Verdict.Status).To(Equal("incomplete"))
		Expect(reports.Read(append(files, files[0])...)).Error().To(MatchError(ContainSubstring("twice")))
	})

	It("reaches the plain result through batch files, in any order and with failures", func() {
		options, server := sweepOptions(), Serve(mockmodel.New(nil))
		options.Record = Temp("r.jsonl")
		options.BatchOut = Temp("batch.jsonl")
		for round := 0; ; round++ {
			trials := run(options, all()...).Trials
			if !slices.ContainsFunc(trials, func(t *runfile.Trial) bool { return t.Error != nil }) {
				Expect(verdicts(trials)).To(Equal(verdicts(run(sweepOptions(), all()...).Trials)))
				return
			}
			Expect(round).To(BeNumerically("<", 10))
			var replies []string
			for line := range strings.Lines(Read(options.BatchOut)) {
				id := gjson.Get(line, "custom_id").Raw
				address := strings.TrimSuffix(server.URL, "/v1") + gjson.Get(line, "url").Str
				body := strings.NewReader(gjson.Get(line, "body").Raw)
				response := Must(http.Post(address, "application/json", body))
				answer := string(Must(io.ReadAll(response.Body)))
				reply := `{"custom_id":` + id + `,"response":{"status_code":200,"body":` + answer + `},"error":null}`
				Expect(response.Body.Close()).To(Succeed())
				if round == 0 && len(replies)%9 == 0 {
					reply = `{"custom_id":` + id + `,"response":null,` +
						`"error":{"code":"batch_expired","message":"Too late."}}`
				}
				replies = append(replies, reply)
			}
			slices.Reverse(replies)
			options.BatchIn = []string{Write("replies.jsonl", strings.Join(replies, "\n"))}
		}
	})
})
