package lint

// Rule is a kind of finding.
type Rule struct {
	// Severity is the usual one: a refusal that the sources dispute is only a warning.
	Severity Severity
	Summary  string
}

// Rules holds every rule by its name.
var Rules = map[string]Rule{
	"name":              {Error, "A name that the API refuses"},
	"duplicate-name":    {Error, "A name defined twice in one file"},
	"invalid-schema":    {Error, "Parameters that are not valid JSON Schema"},
	"dangling-ref":      {Error, "A $ref that leads nowhere"},
	"root-object":       {Error, "Parameters that are not one plain object"},
	"array-items":       {Error, "An array without items"},
	"object-properties": {Error, "An object without properties"},
	"pattern":           {Error, "A pattern that OpenAI cannot compile"},
	"name-length":       {Warning, "A name that is too long for some hosts"},
	"required-unknown":  {Error, "A required name that is no property"},

	"strict-additional-properties": {Error, "Strict mode: an object without additionalProperties false"},
	"strict-required":              {Error, "Strict mode: a property that is not required"},
	"strict-type":                  {Error, "Strict mode: a schema without a type"},
	"strict-keyword":               {Error, "Strict mode: a keyword that is not supported"},
	"strict-format":                {Error, "Strict mode: a format that is not supported"},
	"strict-pattern":               {Error, "Strict mode: a pattern that is not supported"},
	"strict-ref":                   {Error, "Strict mode: a $ref that is not supported"},
	"strict-limit":                 {Error, "Strict mode: a limit on size or nesting"},
	"strict-disputed":              {Warning, "Strict mode: a keyword on which the sources disagree"},

	"tool-limit":         {Error, "More tools than a target takes in one request"},
	"azure-description":  {Error, "Azure: a description that is too long"},
	"azure-strict":       {Warning, "Azure: what its strict mode may refuse"},
	"gemini-name":        {Warning, "Gemini: a name that it may refuse"},
	"gemini-keyword":     {Warning, "Gemini: a keyword that its own dialect refuses"},
	"gemini-property":    {Warning, "Gemini: a parameter's name that it may refuse"},
	"gemini-enum":        {Warning, "Gemini: an enum of anything but strings"},
	"llama-cpp-pattern":  {Error, "llama.cpp: a pattern that it cannot turn into a grammar"},
	"anthropic-property": {Error, "Anthropic: a parameter's name that it refuses"},
	"anthropic-strict":   {Error, "Anthropic: what its strict mode refuses"},

	"tool-description":      {Warning, "A tool with no description, or one that only repeats its name"},
	"parameter-description": {Warning, "A parameter with no description"},
	"look-alike":            {Warning, "Two tools that are hard to tell apart"},
	"name-clash":            {Warning, "One name with different definitions in two files"},
	"enum-in-prose":         {Warning, "Choices listed in a description, with no enum"},
	"date-format":           {Warning, "A date or time with no format"},
	"unit":                  {Warning, "A quantity with no unit"},
	"opposed-booleans":      {Warning, "Two switches that allow an impossible state"},
	"naming-style":          {Warning, "A name in another style than its neighbours"},
	"many-tools":            {Warning, "Twenty tools or more"},
	"oversized":             {Warning, "A definition that costs many tokens"},

	"strict-unused":       {Info, "Strict mode is not used"},
	"destructive":         {Info, "A destructive tool that mentions no confirmation"},
	"known-parameter":     {Info, "A parameter that the application already knows"},
	"uncovered-tool":      {Info, "A tool that no case expects"},
	"uncovered-parameter": {Info, "A parameter that no case checks"},
	"uncovered-value":     {Info, "Enum values that no case expects"},
	"no-no-call-case":     {Info, "A suite with no case that expects no call"},
	"no-parallel-case":    {Info, "A suite with no case that expects parallel calls"},
	"always-together":     {Info, "Two tools that are always called one after the other"},
}
