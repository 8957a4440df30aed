package bfclgrade_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/trial/bfclgrade"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	pass      = ""
	functions = `[{"name":"geo.area","parameters":{"required":["x"],` +
		`"properties":{"x":{"type":"integer"},"y":{"type":"integer"}}}}]`
	one = `[{"geo.area":{"x":[1],"y":["",2]}}]`
	two = `[{"geo.area":{"x":[1,2]}},{"geo.area":{"x":[1]}}]`
)

// grade takes each call as a name, a space and the arguments. With none, the reply is a sentence.
func grade(category, functions, truth string, calls ...string) string {
	reply := &wire.Reply{}
	if len(calls) == 0 {
		reply.Text = "Hello."
	}
	for _, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		reply.Calls = append(reply.Calls, wire.Call{Name: name, Arguments: arguments})
	}
	entry := fmt.Appendf(nil, `{"category":%q,"function":%s,"ground_truth":%s}`, category, functions, truth)
	return bfclgrade.Grade(entry, reply)
}

var _ = DescribeTable("the calls of a reply", func(want, category, truth string, calls ...string) {
	Expect(grade(category, functions, truth, calls...)).To(Equal(want))
},
	Entry("an underscore for a dot, and an optional argument left out", pass, "simple", one, `geo_area {"x":1}`),
	Entry("another name", "simple_function_checker:wrong_func_name", "simple", one, `area {"x":1}`),
	Entry("no required argument", "simple_function_checker:missing_required", "simple", one, `geo_area {"y":2}`),
	Entry("an unknown argument", "simple_function_checker:unexpected_param", "simple", one, `geo_area {"x":1,"z":1}`),
	Entry("an expected argument left out", "simple_function_checker:missing_optional",
		"simple", `[{"geo.area":{"x":[1],"y":[2]}}]`, `geo_area {"x":1}`),
	Entry("a call too many", "multiple_function_checker:wrong_count", "multiple", one, `a {}`, `b {}`),
	Entry("text", "ast_decoder:decoder_failed", "simple", one),
	Entry("broken JSON", "ast_decoder:decoder_failed", "simple", one, `geo_area {`),
	Entry("arguments in a list", "ast_decoder:decoder_wrong_output_format", "simple", one, `geo_area [1]`),
	Entry("parallel calls", pass, "parallel", two, `geo_area {"x":2}`, `geo_area {"x":1}`),
	Entry("the same calls, where first fit misses the pairing", "parallel_function_checker_no_order:cannot_find_match",
		"parallel_multiple", two, `geo_area {"x":1}`, `geo_area {"x":2}`),
	Entry("text for an irrelevant question", pass, "irrelevance", "null"),
	Entry("a broken call for one", pass, "live_irrelevance", "null", `geo_area {`),
	Entry("a call for one", "irrelevance_error:decoder_success", "irrelevance", "null", `geo_area {}`),
	Entry("any call for a relevant question", pass, "live_relevance", "null", `other {}`),
	Entry("text for one", "relevance_error:decoder_failed", "live_relevance", "null"),
)

// kind is a type, or for a list "array of" the type of its items.
var _ = DescribeTable("an argument", func(kind, acceptable, given, want string) {
	outer, items, _ := strings.Cut(kind, " of ")
	property := fmt.Sprintf(`{"type":%q,"items":{"type":%q}}`, outer, items)
	function := `[{"name":"f","parameters":{"properties":{"x":` + property + `}}}]`
	Expect(grade("simple", function, `[{"f":{"x":`+acceptable+`}}]`, `f {"x":`+given+`}`)).To(Equal(want))
},
	Entry("may be any acceptable value", "integer", `[1,2]`, `2`, pass),
	Entry("may be no other", "integer", `[1,2]`, `3`, "value_error:others"),
	Entry("may be an integer for a float", "float", `[5.0]`, `5`, pass),
	Entry("may not be a float for an integer", "integer", `[5]`, `5.0`, "type_error:simple"),
	Entry("is text apart from case, spaces and some signs", "string", `["New York, NY"]`, `"new-york ny"`, pass),
	Entry("is not other text", "string", `["New York"]`, `"York"`, "value_error:string"),
	Entry("may be a variable's name", "integer", `["my_count"]`, `"my_count"`, pass),
	Entry("is then compared exactly", "integer", `["my_count"]`, `"My Count"`, "value_error:others"),
	Entry("is a list with its text folded", "array of string", `[["a b","c"]]`, `["AB","c"]`, pass),
	Entry("is a list in order", "tuple of integer", `[[1,2]]`, `[2,1]`, "value_error:list/tuple"),
	Entry("may be empty where it may be left out", "array of integer", `["",[1]]`, `[]`, pass),
	Entry("may not hold integers for floats", "array of float", `[[1.0]]`, `[1]`, "type_error:nested"),
	Entry("is an object that may omit an optional key", "dict", `[{"a":[1],"b":["",2]}]`, `{"a":1}`, pass),
	Entry("has true equal to 1 inside an object", "dict", `[{"a":[1]}]`, `{"a":true}`, pass),
	Entry("has no further key", "dict", `[{"a":[1]}]`, `{"a":1,"c":1}`, "value_error:dict_key"),
	Entry("has no other value at a key", "dict", `[{"a":[1]}]`, `{"a":2}`, "value_error:dict_value"),
	Entry("is a list of objects", "array of dict", `[[{"a":[1]}]]`, `[{"a":1}]`, pass),
	Entry("has as many as expected", "array of dict", `[[{"a":[1]}]]`, `[]`, "value_error:list_dict_count"),
)
