package main

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/text/stable"
)

const draftedTools = `[
{"name": "get_weather", "description": "Report the current conditions for one named city.", "parameters": {
  "type": "object", "required": ["city"], "properties": {"city": {"type": "string"}, "days": {"type": "integer"},
  "unit": {"enum": ["celsius", "fahrenheit", "kelvin"]}}}},
{"name": "get_time", "description": "Read the clock of a place.", "parameters": {
  "type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}}}]`

// scriptedWriter drafts what each brief asks for, and as a second opinion calls what the prompt says.
type scriptedWriter struct {
	// planted holds drafts that come before the sound ones, in the first reply for get_weather.
	planted atomic.Value
	// fails says which requests get a 500. It may block, to hold a reply back.
	fails atomic.Pointer[func(request string) bool]

	// opinions holds the calls that each sound prompt asks for.
	opinions sync.Map
}

var (
	wishLine   = regexp.MustCompile(`(?m)^- ([a-z-]+): (.*)$`)
	wishedEnum = regexp.MustCompile("`unit` = \"(\\w+)\"")
)

func isBrief(request string) bool {
	return gjson.Get(request, "tools.0.function.name").Str == "write_cases"
}

func lastMessage(request string) string { return gjson.Get(request, "messages.@reverse.0.content").Str }

func (s *scriptedWriter) fail(fails func(request string) bool) { s.fails.Store(&fails) }

func (s *scriptedWriter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := string(body)
	w.Header().Set("Content-Type", "application/json")
	fails := s.fails.Load()
	switch {
	case fails != nil && (*fails)(request):
		http.Error(w, `{"error":{"message":"out of order"}}`, http.StatusInternalServerError)
	case isBrief(request):
		fmt.Fprint(w, Calls(`write_cases {"cases":[`+s.drafts(lastMessage(request))+`]}`))
	default:
		fmt.Fprint(w, s.opinion(lastMessage(request)))
	}
}

func (s *scriptedWriter) opinion(prompt string) string {
	if calls, known := s.opinions.Load(prompt); known {
		return Calls(calls.([]string)...)
	}
	if strings.Contains(prompt, "o'clock") {
		return Calls(`get_time {"city":"Oslo"}`)
	}
	return Says("Indeed.")
}

func (s *scriptedWriter) drafts(brief string) string {
	_, definition, _ := strings.Cut(brief, "The tool:\n")
	name := gjson.Get(definition, "name").Str
	var drafts []string
	planted, _ := s.planted.Load().(string)
	if planted != "" && name == "get_weather" && !strings.Contains(brief, "These are taken") {
		drafts = append(drafts, planted)
	}
	for _, wish := range wishLine.FindAllStringSubmatch(brief, -1) {
		drafts = append(drafts, s.soundDraft(name, wish[1], wish[2], "Town"+stable.Hash(brief, wish[0])[:6]+"0"))
	}
	return strings.Join(drafts, ",")
}

func (s *scriptedWriter) soundDraft(name, kind, wish, city string) string {
	if kind == "no-call" {
		return fmt.Sprintf(`{"kind":"no-call","prompt":"I once lived in %s.","calls":[]}`, city)
	}
	prompt := "How are things in " + city
	arguments := fmt.Sprintf(`{"city":%q`, city)
	if unit := wishedEnum.FindStringSubmatch(wish); unit != nil {
		prompt += " in " + unit[1]
		arguments += fmt.Sprintf(`,"unit":%q`, unit[1])
	}
	if strings.Contains(wish, "`days`") {
		prompt += " for three days"
		arguments += `,"days":3`
	}
	all := []string{arguments + "}"}
	if kind == "parallel" {
		prompt += ", and in Lima"
		all = append(all, `{"city":"Lima"}`)
	}
	var calls []string
	for _, one := range all {
		calls = append(calls, name+" "+one)
	}
	s.opinions.Store(prompt, calls)
	return fmt.Sprintf(`{"kind":%q,"prompt":%q,"calls":[%s]}`, kind, prompt, strings.Join(all, ","))
}
