package schema

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// strictFormats holds the validator's own checks, which follow the RFCs to the letter.
var strictFormats = sync.OnceValue(func() map[string]*jsonschema.Format {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	formats := map[string]*jsonschema.Format{}
	for _, name := range []string{"time", "date-time", "email", "ipv6", "uri", "uuid"} {
		address := "tooltrial:///" + name
		_ = compiler.AddResource(address, map[string]any{"format": name}) // fails only for a repeated address
		formats[name] = compiler.MustCompile(address).Format
	}
	return formats
})

func fits(format, text string) bool { return strictFormats()[format].Validate(text) == nil }

// widerFormats accept, beside the letter of the RFC, what pydantic writes for a field of that format.
var widerFormats = map[string]func(string) bool{
	"time":     func(text string) bool { return fits("time", text) || fits("time", text+"Z") },
	"duration": isDuration,
	"email":    func(text string) bool { return fits("email", strings.Map(asciiLetter, text)) },
	"ipv6": func(text string) bool {
		address, zone, zoned := strings.Cut(text, "%")
		return fits("ipv6", address) && (!zoned || zone != "")
	},
	// The URL standard of browsers lets a percent sign stand for itself.
	"uri": func(text string) bool { return fits("uri", text) || fits("uri", strings.ReplaceAll(text, "%", "%25")) },
}

func asciiLetter(r rune) rune {
	if r > unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) {
		return 'a'
	}
	return r
}

// isoDuration is ISO 8601's, which unlike RFC 3339's has a sign, fractions, and units left out.
var isoDuration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)$`)
})

func isDuration(text string) bool {
	return isoDuration().MatchString(text) && !strings.HasSuffix(text, "P") && !strings.HasSuffix(text, "T")
}

func lacksOffset(text string) bool { return fits("date-time", text+"Z") }

var errFormat = errors.New("not in this format")

func registerFormats(compiler *jsonschema.Compiler, relax Relax) {
	register := func(name string, accepts func(string) bool) {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if text, isText := v.(string); isText && !accepts(text) {
				return errFormat
			}
			return nil
		}})
	}
	for name, accepts := range widerFormats {
		register(name, accepts)
	}
	if relax.Offsets {
		register("date-time", func(text string) bool { return fits("date-time", text) || lacksOffset(text) })
	}
}

// looselySpelled reports whether text breaks a format in a way that pydantic accepts.
func looselySpelled(format, text string) bool {
	switch format {
	case "time":
		return fits("time", text+":00Z")
	case "date-time":
		text = strings.Replace(text, " ", "T", 1)
		return fits(format, text) || lacksOffset(text) || lacksOffset(text+"T00:00:00") ||
			lacksOffset(strings.TrimSuffix(text, "Z")+":00")
	case "uuid":
		return len(text) == 32 && strings.Trim(strings.ToLower(text), "0123456789abcdef") == ""
	}
	return false
}
