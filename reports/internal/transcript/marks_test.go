package transcript_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports/internal/transcript"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "transcript")
}

func wrong(path, got string) runfile.Fault {
	return runfile.Fault{Kind: runfile.WrongArgument, Tool: "f", Path: path, Got: got}
}

var _ = DescribeTable("a fault marks", func(fault runfile.Fault, want string, arguments ...string) {
	t := &runfile.Trial{Status: runfile.Fail, Faults: []runfile.Fault{fault}}
	for _, text := range arguments {
		t.Calls = append(t.Calls, runfile.Call{Name: "f", Arguments: text})
	}
	marked := ""
	for _, turn := range transcript.Of(&runfile.Case{}, t) {
		done := 0
		for _, mark := range turn.Marks {
			marked += turn.Text[done:mark.Start] + "«" + turn.Text[mark.Start:mark.End] + "»"
			done = mark.End
		}
		marked += turn.Text[done:]
	}
	Expect(marked).To(Equal(want))
},
	Entry("its argument, not one that holds the value", wrong("/n", "2"),
		`f({"a":"n 2",«"n":2»})`, `{"a":"n 2","n":2}`),
	Entry("a nested key, not its namesake", wrong("/b/1/n", "2"),
		`f( {"n":2, "b":[{"n":2}, {«"n" : 2»}]})`, ` {"n":2, "b":[{"n":2}, {"n" : 2}]}`),
	Entry("an item of a list", wrong("/a/1", `"北"`), `f({"a":["北",«"北"»]})`, `{"a":["北","北"]}`),
	Entry("a key with escapes", wrong("/a~1b.c", "1"), `f({«"a\/b.c":1»})`, `{"a\/b.c":1}`),
	Entry("nothing for an argument that is missing", wrong("/n", "nothing"), `f({"a":"n"})`, `{"a":"n"}`),
	Entry("the one of two calls that has the value", wrong("/n", "12"),
		`f({"n":1})f({«"n":12»})`, `{"n":1}`, `{"n":12}`),
	Entry("the second of two like calls as extra", runfile.Fault{Kind: runfile.ExtraCall, Tool: "f", Got: "f({})"},
		`f({})«f»({})`, `{}`, `{}`),
	Entry("all of what is no JSON", runfile.Fault{Kind: runfile.MalformedJSON, Tool: "f"},
		`f({})f(«{"n»)`, `{}`, `{"n`),
	Entry("a value before a cut", wrong("/n", "1"), `f({«"n":1»,"a":"ab…)`, `{"n":1,"a":"ab…`),
	Entry("nothing where the cut is in the value", wrong("/n", "x"), `f({"a":"x","n":"ab…)`, `{"a":"x","n":"ab…`),
)
