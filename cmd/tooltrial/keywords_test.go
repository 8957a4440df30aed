package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// keywords holds every keyword of the drafts from 4 to 2020-12, with values in which each S stands for a schema.
var keywords = strings.Fields(`
	"type":"string" "type":"object" "type":"array" "type":"integer" "type":["number","null"] "type":"boolean"
	"enum":[1,"a",null,{},[]] "const":{"a":1} "default":null "examples":[1] "title":"t" "description":"d"
	"deprecated":true "readOnly":true "writeOnly":true "$comment":"c" "nullable":true "multipleOf":0.1
	"maximum":1e30 "minimum":-5 "maxLength":0 "minLength":3 "pattern":"^(?!x)[a-z]+$" "pattern":"\\d"
	"format":"date" "format":"other" "contentEncoding":"base64" "contentMediaType":"application/json"
	"contentSchema":S "items":S "additionalItems":S "prefixItems":[S,S] "unevaluatedItems":S "contains":S
	"minContains":2 "maxContains":3 "maxItems":2 "minItems":3 "uniqueItems":true "properties":{"a":S,"type":S,"":S}
	"patternProperties":{"^x-":S} "additionalProperties":S "additionalProperties":false "unevaluatedProperties":S
	"propertyNames":S "required":["a","missing"] "maxProperties":1 "minProperties":2
	"dependencies":{"a":["b"],"b":S} "dependentRequired":{"a":["b"]} "dependentSchemas":{"a":S} "allOf":[S,S]
	"anyOf":[S,S] "oneOf":[S,S] "not":S "if":S "then":S "else":S "$ref":"#/$defs/d" "$ref":"#/definitions/d"
	"$ref":"#" "$defs":{"e":S} "definitions":{"e":S} "$anchor":"aN" "$dynamicAnchor":"bN" "$dynamicRef":"#/$defs/d"
	"$recursiveRef":"#" "$vocabulary":{}`)

// drafts holds each draft's own spellings.
var drafts = map[string][]string{
	"http://json-schema.org/draft-04/schema#": {`"items":[S,S]`, `"id":"#iN"`,
		`"minimum":0,"exclusiveMinimum":true`},
	"http://json-schema.org/draft-06/schema#": {`"items":[S,S]`, `"$id":"#iN"`, `"exclusiveMaximum":9`},
	"http://json-schema.org/draft-07/schema#": {`"items":[S,S]`, `"items":true`, `"exclusiveMinimum":1`,
		`"not":false`},
	"https://json-schema.org/draft/2019-09/schema": {`"items":[S,S]`, `"$recursiveAnchor":true`,
		`"anyOf":[true,false]`},
	"https://json-schema.org/draft/2020-12/schema": {`"items":false`, `"exclusiveMaximum":9`,
		`"properties":{"a":true}`},
}

const keywordTool = `{"name":"t%d","description":"Does %[1]d.","parameters":{"$schema":%q,"type":"object",` +
	`"properties":{"x":%s},"required":["x"],"$defs":{"d":%s},"definitions":{"d":%s}}}`

type schemaMaker struct {
	*rand.Rand
	keywords []string
}

// make returns a schema that has the first keyword, if that is not "", and some others.
func (m schemaMaker) make(first string, depth int) string {
	schema := jsonx.NewObject()
	for i := range m.IntN(4-depth) + 1 {
		text := m.keywords[m.IntN(len(m.keywords))]
		if i == 0 && first != "" {
			text = first
		}
		text = strings.Replace(text, `N"`, fmt.Sprint(m.Int(), `"`), 1)
		for _, before := range []string{":", "[", ","} {
			parts := strings.Split(text, before+"S")
			for j := range parts[1:] {
				inner := `{"type":"string"}`
				if depth < 2 {
					inner = m.make("", depth+1)
				}
				parts[j+1] = inner + parts[j+1]
			}
			text = strings.Join(parts, before)
		}
		for _, member := range jsonx.MustParse("{" + text + "}").Members {
			schema.Set(member.Key, member.Value)
		}
	}
	return schema.String()
}

var _ = Describe("schemas made of every keyword", func() {
	for draft, own := range drafts {
		It("go through lint, strict mode, the mock and scoring in "+draft, func() {
			m := schemaMaker{rand.New(rand.NewPCG(uint64(len(draft)), uint64(draft[len(draft)-9]))),
				append(own, keywords...)}
			s := newStall()
			var tools []string
			for i, keyword := range m.keywords {
				tools = append(tools, fmt.Sprintf(keywordTool,
					i, draft, m.make(keyword, 0), m.make("", 2), m.make("", 2)))
			}
			s.write("all.json", "["+strings.Join(tools, ",\n")+"]")
			noPanic := Not(MatchRegexp("panic|a bug in tooltrial"))
			findings := s.do("lint all.json")
			Expect(findings).To(And(MatchRegexp("^[01]: "), noPanic))
			for _, target := range []string{"azure", "anthropic", "gemini", "bedrock", "llama.cpp"} {
				Expect(s.do("lint all.json --target", target)).To(And(MatchRegexp("^[01]: "), noPanic))
			}

			// A reference that only leads to itself is rightly refused.
			var valid []string
			cases := "cases:\n"
			for i, t := range tools {
				if !regexp.MustCompile(fmt.Sprintf(`error: t%d\b`, i)).MatchString(findings) {
					valid = append(valid, t)
					cases += fmt.Sprintf("  - {prompt: Do %d, tools: [t%[1]d], expect: [t%[1]d: {x: {$any: true}}]}\n",
						i)
				}
			}
			Expect(len(valid)).To(BeNumerically(">", len(tools)*3/4))
			s.write("tools.json", "["+strings.Join(valid, ",\n")+"]")
			s.write("s.yaml", "tools: tools.json\n"+cases)
			for _, api := range []string{"chat", "responses", "anthropic", "gemini"} {
				Expect(s.do("tools all.json --strict --format", api)).To(And(HavePrefix("0: "), noPanic))
				Expect(s.do("run s.yaml --model mock --verbose --api", api)).To(And(MatchRegexp("^[013]: "), noPanic))
			}
			Expect(s.do("init tools.json --model mock --cases 40")).To(noPanic)
		})
	}
})
