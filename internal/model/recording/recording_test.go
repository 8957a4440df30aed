package recording_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "recording")
}

const (
	header = `{"type":"recording","version":1}` + "\n"
	clock  = `{"type":"function","name":"clock","description":"Tell the time.","parameters":{"type":"object"}}`
	notes  = `{"type":"function","name":"notes"}`
)

func user(text string) string { return `{"role":"user","content":"` + text + `"}` }

// request is in canonical form: compact, with its members in order.
func request(tools string, messages ...string) string {
	return `{"messages":[` + strings.Join(messages, ",") + `],"model":"m","tools":[` + tools + `]}`
}

func question(body string) *recording.Question {
	return Must(recording.Canonical(chat.API, []byte(body)))
}

func asking(prompt string) *recording.Question { return question(request(clock, user(prompt))) }

func store(file *recording.File, reply string, questions ...*recording.Question) {
	GinkgoHelper()
	for _, q := range questions {
		Expect(file.Store(q, &client.Answer{Status: 200, Body: reply})).To(Succeed())
	}
}

// record returns the path of a finished recording, in which each question has this reply.
func record(reply string, questions ...*recording.Question) string {
	path := Temp("answers.jsonl")
	file := Must(recording.Extend(path))
	store(file, reply, questions...)
	Must(file.Finish(false))
	return path
}

func open(path string) *recording.File {
	file := Must(recording.Open(path))
	DeferCleanup(file.Close)
	return file
}

func requestsIn(path string) []string {
	var requests []string
	for x, err := range open(path).Traffic() {
		requests = append(requests, Must(x, err).Request)
	}
	return requests
}

var _ = Describe("a key", func() {
	It("is made as in version 1, which stored recordings depend on", func() {
		q := &recording.Question{Model: "m", Case: "c", Draw: 2, API: chat.API, Outline: []byte("{}")}
		digest := sha256.Sum256([]byte("1\n\"m\"\n\"c\"\n2\nchat\n{}"))
		Expect(q.Key()).To(Equal(fmt.Sprintf("%x", digest[:12])))
	})

	It("ignores spacing and the order of the top-level members", func() {
		reordered := question(`{ "tools": [` + clock + `], "model": "m", "messages": [` + user("Hi") + `] }`)
		Expect(reordered.Key()).To(Equal(asking("Hi").Key()))
	})

	DescribeTable("changes with", func(change func(*recording.Question)) {
		q := asking("Hi")
		change(q)
		Expect(q.Key()).NotTo(Equal(asking("Hi").Key()))
	},
		Entry("the model", func(q *recording.Question) { q.Model = "n" }),
		Entry("the case", func(q *recording.Question) { q.Case = "c" }),
		Entry("the draw", func(q *recording.Question) { q.Draw = 1 }),
		Entry("the API", func(q *recording.Question) { q.API = responses.API }),
		Entry("the prompt", func(q *recording.Question) { *q = *asking("Bye") }),
		Entry("a definition", func(q *recording.Question) { *q = *question(request(notes, user("Hi"))) }),
	)
})

var _ = DescribeTable("a file is read, and can be added to", func(damage func(string) string, kept ...string) {
	path := Write("damaged.jsonl", damage(Read(record(Says("Hi"), asking("a"), asking("bb")))))
	file := Must(recording.Extend(path))
	store(file, Says("Hi"), asking("new"))
	Expect(file.Close()).To(Succeed())
	var want []string
	for _, prompt := range append(kept, "new") {
		want = append(want, request(clock, user(prompt)))
	}
	Expect(requestsIn(path)).To(Equal(want))
},
	Entry("with a torn last line", func(text string) string { return text[:len(text)-9] }, "a"),
	Entry("with a torn header", func(text string) string { return text[:9] }),
	Entry("without its last line end", strings.TrimSpace, "a", "bb"),
	Entry("with CRLF and blank lines", strings.NewReplacer("\n", "\r\n \r\n").Replace, "a", "bb"),
	Entry("joined to itself, with byte order marks",
		func(text string) string { return strings.Repeat("\uFEFF"+text, 2) }, "a", "bb"),
)

var _ = DescribeTable("a file is refused, and left as it is", func(text, message string) {
	path := Write("other.jsonl", text)
	Expect(recording.Open(path)).Error().To(MatchError(ContainSubstring(message)))
	Expect(recording.Extend(path)).Error().To(MatchError(ContainSubstring(message)))
	Expect(Read(path)).To(Equal(text))
},
	Entry("with one unended line of something else", "my notes", ":1: this is not a recording"),
	Entry("of a later version", `{"type":"recording","version":2}`, ":1: the recording is of version 2"),
	Entry("with a merge's marker", header+"\n<<<<<<< HEAD\n", ":3: the line is not JSON"),
)

var _ = It("stores each definition once, and the same bytes in any order of arrival", func() {
	text := Read(record(Says("Hi"), asking("a"), asking("b")))
	Expect(strings.Count(text, "Tell the time.")).To(Equal(1))
	Expect(Read(record(Says("Hi"), asking("b"), asking("a"), asking("b")))).To(Equal(text))
})

var _ = DescribeTable("a reply's echo of the tools", func(echoed, replayed string, definitions int) {
	reply := func(tools string) string {
		return `{"object":"response","status":"completed","output":[],"tools":[` + tools + `]}`
	}
	q := Must(recording.Canonical(responses.API, []byte(`{"input":"Hi","tools":[`+clock+`]}`)))
	path := record(reply(echoed), q)
	Expect(strings.Count(Read(path), `"type":"tool"`)).To(Equal(definitions))
	file := open(path)
	stored := Must(file.Answer(q.Key())).Body
	Expect(stored).NotTo(ContainSubstring("function"))
	Expect(file.Echo(q.API, stored, q.Tools)).To(Equal(reply(replayed)))
},
	Entry("is not stored again", clock, clock, 1),
	Entry("nor where the server added a null", `{"strict":null,`+clock[1:], clock, 1),
	Entry("is kept where the server changed it", `{"strict":true,`+clock[1:], `{"strict":true,`+clock[1:], 2),
	Entry("is kept where the server added a tool", clock+","+notes, clock+","+notes, 2),
)

// conversation returns three requests, each of which continues the one before.
func conversation(opening string) (requests []string, questions []*recording.Question) {
	messages := []string{user(opening), user("second"), user("third")}
	for i := range messages {
		requests = append(requests, request(clock, messages[:i+1]...))
		questions = append(questions, question(requests[i]))
	}
	return requests, questions
}

var longOpening = strings.Repeat("x", 16<<10)

var _ = DescribeTable("a chain of requests reads whole", func(opening string, copies int) {
	requests, questions := conversation(opening)
	path := record(Says("Hi"), questions...)
	Expect(strings.Count(Read(path), opening)).To(Equal(copies))
	Expect(requestsIn(path)).To(Equal(requests))
},
	Entry("a short one, stored as it was sent", "opening", 3),
	Entry("a long one, stored as what each adds", longOpening, 1),
)

var _ = DescribeTable("finishing", func(prune bool, asked, kept int) {
	requests, questions := conversation(longOpening)
	path := record(Says("Hi"), append(questions, question(request(notes, user("other"))))...)
	file := Must(recording.Extend(path))
	Expect(file.Has(questions[asked].Key())).To(BeTrue())
	Expect(file.Finish(prune)).To(Equal(4 - kept))
	Expect(requestsIn(path)).To(And(HaveLen(kept), ContainElement(requests[asked])))
	Expect(strings.Contains(Read(path), "notes")).To(Equal(!prune), "the definition that only the other one uses")
},
	Entry("keeps everything without prune", false, 0, 4),
	Entry("prunes what nothing asked for", true, 0, 1),
	Entry("keeps what a wanted exchange continues", true, 2, 3),
)

var _ = DescribeTable("a gap", func(from, to, want string) {
	recorded := request(clock+","+notes, user("Hi"))
	file := open(record(Says("Hi"), question(recorded), question(request("", user("a"), user("b"), user("c")))))
	Expect(file.Gap(question(strings.Replace(recorded, from, to, 1)))).To(Equal(want))
},
	Entry(nil, `"m"`, `"n"`, "it was recorded with the model m, not n"),
	Entry(nil, `"model"`, `"seed":1,"model"`, "the setting `seed` was not set and is 1"),
	Entry(nil, `"model"`, `"stream":true,"stream_options":{},"model"`, "the setting `stream` was not set and is true"),
	Entry(nil, "Hi", "Bye", "the prompt differs"),
	Entry(nil, user("Hi"), `{"role":"system"},`+user("Hi"), "the system prompt differs"),
	Entry(nil, user("Hi"), user("Hi")+","+user("On"), "the conversation has 2 messages where the recorded one has 1"),
	Entry(nil, "the time", "the hour", "the description of `clock` differs"),
	Entry(nil, `"object"`, `"array"`, "the schema of `clock` differs"),
	Entry(nil, notes, notes+`,{"name":"map"}`, "the tool `map` is new"),
	Entry(nil, ","+notes, "", "the tool `notes` is no longer offered"),
	Entry(nil, clock+","+notes, notes+","+clock, "the tools are in another order"),
)

var _ = It("refuses a second writer until the first has closed", func() {
	path := Temp("answers.jsonl")
	first := Must(recording.Extend(path))
	Expect(recording.Extend(path)).Error().To(MatchError(recording.ErrBusy))
	Expect(first.Close()).To(Succeed())
	Expect(Must(recording.Extend(path)).Close()).To(Succeed())
})
