package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var (
	bareWord   = regexp.MustCompile(`^\pL[\pL\pN_.-]*$`)
	pythonWord = regexp.MustCompile(`^(?:True|False|None|TRUE|FALSE|NULL|NaN)$`)
	// plainName matches what a message may quote. A key that was pasted in place of the pair does not.
	plainName = regexp.MustCompile(`^[a-z_]{1,30}$`)
)

// parseParams reads KEY=JSON, where a bare word is text.
func parseParams(pairs []string) (map[string]json.RawMessage, error) {
	params := map[string]json.RawMessage{}
	for _, pair := range pairs {
		key, value, err := parseParam(pair)
		if err != nil {
			return nil, err
		}
		params[key] = value
	}
	return params, nil
}

func parseParam(pair string) (key string, value json.RawMessage, err error) {
	const want = `want KEY=JSON, as in temperature=0.2 or 'stop=["END"]'`
	key, text, found := strings.Cut(pair, "=")
	switch {
	case key != "" && jsonx.Valid([]byte(text)):
		return key, []byte(text), nil
	case key != "" && bareWord.MatchString(text) && !pythonWord.MatchString(text):
		return key, []byte(jsonx.Quote(text)), nil
	case found && plainName.MatchString(key):
		return "", nil, fmt.Errorf("--param %s: %s", key, want)
	}
	return "", nil, errors.New("--param: " + want)
}

// ShownParam returns a --param with placeholders for what is not safe to keep. A replay accepts those as they are.
func ShownParam(pair string) string {
	key, value, err := parseParam(pair)
	if err != nil {
		return withhold.Placeholder
	}
	param := map[string]json.RawMessage{key: value}
	if len(withhold.Texts(param)) == 0 {
		return pair
	}
	shown := string(withhold.Params(param)[key])
	// A placeholder is a bare word, so it needs no quotes.
	return key + "=" + strings.Trim(shown, `"`)
}

// checkFilled refuses a placeholder that was copied from a rerun line, and would be sent as the value.
func checkFilled(params map[string]json.RawMessage) error {
	for _, text := range withhold.Texts(params) {
		if text.Unfilled() {
			return fmt.Errorf("the parameter %s: put the real value in place of %s", text.Name, text.Value)
		}
	}
	return nil
}
