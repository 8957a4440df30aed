package lint

// Rule is a kind of finding.
type Rule struct {
	// Severity is the usual one: a refusal that the sources dispute is only a warning.
	Severity Severity
	Summary  string
	// find reports the rule's findings. It is nil for a refusal, and for what a client is seen to do.
	find func(*check)
}

// Rules holds every rule by its name. A new rule is a row here, and the function that the row names, in the
// check_*.go file of its subject. One that says what a provider refuses is written in wire/rules instead, where the
// mock shares it, and is listed here as a refusal.
var Rules = map[string]Rule{
	"duplicate-name": {
		Error, "A name defined twice in one file",
		duplicateNames,
	},
	"tool-limit": {
		Error, "More tools than a target takes in one request",
		eachSet(toolLimits),
	},
	"tool-description": {
		Warning, "A tool with no description, or one that only repeats its name",
		eachTool(toolDescription),
	},
	"parameter-description": {
		Warning, "A parameter with no description",
		eachParameter(parameterDescription),
	},
	"look-alike": {
		Warning, "Two tools that are hard to tell apart",
		lookAlikes,
	},
	"name-clash": {
		Warning, "One name with different definitions in two files",
		nameClashes,
	},
	"enum-in-prose": {
		Warning, "Choices listed in a description, with no enum",
		eachParameter(enumInProse),
	},
	"enum-in-tool-description": {
		Warning, "Choices listed only in the tool's description",
		eachParameter(enumInToolDescription),
	},
	"unknown-tool": {
		Warning, "A description that names a tool which is not there",
		unknownTools,
	},
	"unknown-parameter": {
		Warning, "A description that names a parameter which is not there",
		eachTool(unknownParameters),
	},
	"annotation": {
		Warning, "An annotation that contradicts the tool",
		eachTool(contradictoryAnnotations),
	},
	"gives-orders": {
		Warning, "Text that gives orders about other tools, or hides things from the user",
		eachTool(givesOrders),
	},
	"date-format": {
		Warning, "A date or time with no format",
		eachParameter(dateWithoutFormat),
	},
	"unit": {
		Warning, "A quantity with no unit",
		eachParameter(quantityWithoutUnit),
	},
	"opposed-booleans": {
		Warning, "Two switches that allow an impossible state",
		eachTool(opposedBooleans),
	},
	"naming-style": {
		Warning, "A name in another style than its neighbours",
		eachSet(namingStyle),
	},
	"many-tools": {
		Warning, "Twenty tools or more",
		eachSet(manyTools),
	},
	"oversized": {
		Warning, "A definition that costs many tokens",
		eachTool(oversized),
	},
	"strict-unused": {
		Info, "Strict mode is not used",
		eachSet(strictUnused),
	},
	"destructive": {
		Info, "A destructive tool that mentions no confirmation",
		eachTool(destructive),
	},
	"deprecated": {
		Info, "A deprecated tool that is still offered",
		eachTool(deprecated),
	},
	"known-parameter": {
		Info, "A parameter that the application already knows",
		eachParameter(knownParameter),
	},
	"uncovered-tool": {
		Info, "A tool that no case expects",
		eachSuiteTool(uncoveredTool),
	},
	"uncovered-parameter": {
		Info, "A parameter that no case checks",
		eachSuiteTool(uncoveredParameters),
	},
	"uncovered-value": {
		Info, "Enum values that no case expects",
		eachSuiteTool(uncoveredValues),
	},
	"no-no-call-case": {
		Info, "A suite with no case that expects no call",
		eachSuite(noNoCallCase),
	},
	"no-parallel-case": {
		Info, "A suite with no case that expects parallel calls",
		eachSuite(noParallelCase),
	},
	"always-together": {
		Info, "Two tools that are always called one after the other",
		alwaysTogether,
	},

	"client-hidden":       {Severity: Warning, Summary: "A tool that a client never gives the model"},
	"client-renamed":      {Severity: Warning, Summary: "A name that a client cuts or respells"},
	"client-description":  {Severity: Warning, Summary: "A description that a client cuts or drops"},
	"client-dropped":      {Severity: Warning, Summary: "A part of a schema that a client drops"},
	"client-changed":      {Severity: Warning, Summary: "A part of a schema that a client rewrites"},
	"client-instructions": {Severity: Warning, Summary: "A server's instructions that a client cuts or hides"},

	"name":                         refusal(Error, "A name that the API refuses"),
	"invalid-schema":               refusal(Error, "Parameters that are not valid JSON Schema"),
	"dangling-ref":                 refusal(Error, "A $ref that leads nowhere"),
	"root-object":                  refusal(Error, "Parameters that are not one plain object"),
	"array-items":                  refusal(Error, "An array without items"),
	"object-properties":            refusal(Error, "An object without properties"),
	"pattern":                      refusal(Error, "A pattern that OpenAI cannot compile"),
	"name-length":                  refusal(Warning, "A name that is too long for some hosts"),
	"required-unknown":             refusal(Error, "A required name that is no property"),
	"strict-additional-properties": refusal(Error, "Strict mode: an object without additionalProperties false"),
	"strict-required":              refusal(Error, "Strict mode: a property that is not required"),
	"strict-type":                  refusal(Error, "Strict mode: a schema without a type"),
	"strict-keyword":               refusal(Error, "Strict mode: a keyword that is not supported"),
	"strict-format":                refusal(Error, "Strict mode: a format that is not supported"),
	"strict-pattern":               refusal(Error, "Strict mode: a pattern that is not supported"),
	"strict-ref":                   refusal(Error, "Strict mode: a $ref that is not supported"),
	"strict-limit":                 refusal(Error, "Strict mode: a limit on size or nesting"),
	"strict-disputed":              refusal(Warning, "Strict mode: a keyword on which the sources disagree"),
	"azure-description":            refusal(Error, "Azure: a description that is too long"),
	"azure-strict":                 refusal(Warning, "Azure: what its strict mode may refuse"),
	"gemini-name":                  refusal(Warning, "Gemini: a name that it may refuse"),
	"gemini-keyword":               refusal(Warning, "Gemini: a keyword that its own dialect refuses"),
	"gemini-property":              refusal(Warning, "Gemini: a parameter's name that it may refuse"),
	"gemini-enum":                  refusal(Warning, "Gemini: an enum of anything but strings"),
	"gemini-max-items":             refusal(Warning, "Gemini: maxItems that add up to more than it has taken"),
	"bedrock-description":          refusal(Error, "Bedrock: an empty description"),
	"llama-cpp-pattern":            refusal(Error, "llama.cpp: a pattern that it cannot turn into a grammar"),
	"anthropic-property":           refusal(Error, "Anthropic: a parameter's name that it refuses"),
	"anthropic-strict":             refusal(Error, "Anthropic: what its strict mode refuses"),
}

// refusal lists a rule whose findings come as breaches, through refusals.go.
func refusal(severity Severity, summary string) Rule {
	return Rule{Severity: severity, Summary: summary}
}
