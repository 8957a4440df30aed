package answers

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// inferenceError opens the leaderboard's answer for a request that failed.
const inferenceError = "Error during inference"

// maxCallBytes bounds the calls of one answer, which take many times their size once parsed.
const maxCallBytes = 8 << 20

var failedStatus = regexp.MustCompile(`(?i)error|fail|time[d_ ]*out|cancel|abort|incomplete|^[45]\d\d$`)

func callsOf(line gjson.Result) gjson.Result {
	if calls := line.Get("calls"); calls.Type != gjson.Null {
		return calls
	}
	return line.Get("result")
}

func isAnswer(line gjson.Result) bool {
	return callsOf(line).IsArray() || line.Get("result").Type == gjson.String || errorOf(line) != ""
}

// errorOf returns the error that a line carries, or "". Writers mark none with null, false, 0, "", [] or {}.
func errorOf(line gjson.Result) string {
	for _, name := range []string{"error", "errors", "error_message", "exception", "traceback"} {
		switch member := line.Get(name); member.Get("@ugly").Raw {
		case "", "null", "false", "0", `""`, "[]", "{}":
		default:
			return member.String()
		}
	}
	return ""
}

// excuseOf returns what else tells that a line has no calls because its request failed, or "".
func excuseOf(line gjson.Result) string {
	for _, name := range []string{"status", "status_code", "finish_reason"} {
		if value := line.Get(name).String(); failedStatus.MatchString(value) {
			return name + " is " + value
		}
	}
	for _, name := range []string{"ok", "success"} {
		if line.Get(name).Type == gjson.False {
			return name + " is false"
		}
	}
	return ""
}

// readReply returns a line's reply. That of a failed request has a text that starts with inferenceError.
func readReply(line gjson.Result, verbatim bool) (*wire.Reply, error) {
	calls := callsOf(line)
	leaderboardForm := !line.Get("calls").Exists()
	failure := errorOf(line)
	if failure == "" && !verbatim && !calls.Get("0").Exists() {
		failure = excuseOf(line)
	}
	// The leaderboard's grader looks at the result alone.
	resultAlone := verbatim && leaderboardForm && calls.Type != gjson.Null
	if failure != "" && !resultAlone {
		return &wire.Reply{Text: inferenceError + ": " + failure}, nil
	}

	// The text is cloned so that it does not hold its whole line in memory.
	reply := &wire.Reply{Text: strings.Clone(cmp.Or(calls.Str, line.Get("text").Str))}
	reply.Truncated = !verbatim && line.Get("finish_reason").Str == "length"
	if !calls.IsArray() {
		return reply, nil
	}
	if len(calls.Raw) > maxCallBytes {
		return reply, fmt.Errorf("the calls are larger than the limit of %d MiB", maxCallBytes>>20)
	}
	list, err := jsonx.ParseLoose([]byte(calls.Raw))
	if err != nil {
		return reply, err
	}
	for i, item := range list.Items {
		call, err := readCall(item, leaderboardForm)
		if err != nil {
			return reply, err
		}
		call.ID = strconv.Itoa(i)
		reply.Calls = append(reply.Calls, call)
	}
	return reply, nil
}

func readCall(item *jsonx.Value, leaderboardForm bool) (wire.Call, error) {
	item = cmp.Or(item.Get("function"), item)
	name := item.Get("name").Str()
	arguments := item.First("arguments", "args", "input", "parameters")
	if leaderboardForm && len(item.Members) == 1 {
		name = item.Members[0].Key
		arguments = item.Members[0].Value
	} else if name == "" {
		return wire.Call{}, errors.New(`a call needs "name" and "arguments"`)
	}
	return wire.Call{Name: name, Arguments: cmp.Or(arguments, jsonx.NewObject()).Plain()}, nil
}
