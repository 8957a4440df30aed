package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits on input. Exact arithmetic on larger numbers takes unbounded time.
const (
	MaxDepth    = 200
	maxExponent = 1000
	maxDigits   = 1000
)

// ErrTooDeep is the refusal of a value nested past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)

// SyntaxError is a mistake in JSON text.
type SyntaxError struct {
	Position
	Reason string
	// Unfinished is set when the text ended inside a value.
	Unfinished bool
}

func (e *SyntaxError) Error() string { return e.Reason }

// CheckNumber refuses a number literal past the limits.
func CheckNumber(literal string) error {
	if len(literal) > maxDigits {
		return fmt.Errorf("a number is longer than the limit of %d digits", maxDigits)
	}
	if i := strings.IndexAny(literal, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(literal[i+1:]); err != nil || max(exponent, -exponent) > maxExponent {
			return fmt.Errorf("the exponent of %s is past the limit of %d", literal, maxExponent)
		}
	}
	return nil
}

// Parse reads exactly one value. A repeated key is an error. Errors are *SyntaxError.
func Parse(text []byte) (*Value, error) { return parse(text, false) }

// ParseLoose is Parse, but a repeated key keeps its first place and its last value.
func ParseLoose(text []byte) (*Value, error) { return parse(text, true) }

// MustParse parses text that the program itself wrote.
func MustParse(text string) *Value {
	v, err := Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return v
}

// Marshal encodes a Go value as compact JSON, with no escapes that JSON does not need.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, goOptions) }

// MarshalTo is Marshal into a buffer.
func MarshalTo(out *bytes.Buffer, v any) error { return json.MarshalWrite(out, v, goOptions) }

// Valid reports whether text is one JSON value.
func Valid(text []byte) bool { return jsontext.Value(text).IsValid(goOptions) }

// Unmarshal decodes JSON into a Go value, ignoring fields that it does not know.
func Unmarshal(text []byte, into any) error { return json.Unmarshal(text, into, goOptions) }

// Indent lays valid JSON out over several lines.
func Indent(text []byte) []byte {
	out, _ := jsontext.AppendFormat(nil, text, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return append(out, '\n')
}

var goOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))

type parser struct {
	decoder jsontext.Decoder
	text    []byte
	loose   bool
	offset  int
	at      Position
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func parse(text []byte, loose bool) (*Value, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(loose))
	p.text, p.loose, p.offset, p.at = text, loose, 0, Position{1, 1}
	v, err := p.value(0)
	if err != nil {
		return nil, p.explain(err)
	}
	if rest := bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, &SyntaxError{Position: p.advance(len(text) - len(rest)), Reason: "more text follows the first JSON value"}
	}
	return v, nil
}

func (p *parser) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &SyntaxError{Position: p.advance(len(p.text)), Reason: "the JSON ends before its value does", Unfinished: true}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		reason := syntax.Err.Error()
		if errors.Is(err, jsontext.ErrDuplicateName) {
			reason = fmt.Sprintf("the key %q is given twice", syntax.JSONPointer.LastToken())
		}
		return &SyntaxError{Position: p.advance(int(syntax.ByteOffset)), Reason: reason}
	}
	return &SyntaxError{Position: p.at, Reason: err.Error()}
}

// advance moves the line and column on to an offset.
func (p *parser) advance(offset int) Position {
	for ; p.offset < min(offset, len(p.text)); p.offset++ {
		if c := p.text[p.offset]; c == '\n' {
			p.at = Position{p.at.Line + 1, 1}
		} else if utf8.RuneStart(c) {
			p.at.Column++
		}
	}
	return p.at
}

func (p *parser) token() (jsontext.Token, Position, error) {
	start := len(p.text) - len(bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:"))
	token, err := p.decoder.ReadToken()
	if err != nil {
		return token, p.at, err
	}
	return token, p.advance(start), nil
}

func (p *parser) value(depth int) (*Value, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	token, at, err := p.token()
	if err != nil {
		return nil, err
	}
	v := &Value{Position: at}
	switch token.Kind() {
	case '"':
		v.Kind, v.Text = String, token.String()
	case 't', 'f':
		v.Kind, v.Text = Bool, token.String()
	case '0':
		v.Kind, v.Text = Number, token.String()
		err = CheckNumber(v.Text)
	case '[':
		v.Kind = Array
		err = p.items(v, depth+1)
	case '{':
		v.Kind = Object
		err = p.members(v, depth+1)
	}
	return v, err
}

func (p *parser) items(array *Value, depth int) error {
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth)
		if err != nil {
			return err
		}
		array.Items = append(array.Items, item)
	}
	_, err := p.decoder.ReadToken()
	return err
}

func (p *parser) members(object *Value, depth int) error {
	seen := map[string]int{}
	for p.decoder.PeekKind() != '}' {
		token, at, err := p.token()
		if err != nil {
			return err
		}
		member := Member{Key: token.String(), Position: at}
		if member.Value, err = p.value(depth); err != nil {
			return err
		}
		if i, repeated := seen[member.Key]; repeated {
			object.Members[i].Value = member.Value
			continue
		}
		if p.loose {
			seen[member.Key] = len(object.Members)
		}
		object.Members = append(object.Members, member)
	}
	_, err := p.decoder.ReadToken()
	return err
}

// Print writes a Go value as indented JSON and a line end. It escapes the
// characters that could steer a terminal, which JSON itself lets stand.
func Print(w io.Writer, v any) error {
	text, err := Marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(Shown(text))
	return err
}

// Shown indents JSON for standard output, and escapes what could steer a terminal or a CI runner.
func Shown(text []byte) []byte {
	text = steering.ReplaceAllFunc(bytes.TrimSpace(Indent(text)), func(found []byte) []byte {
		first, size := utf8.DecodeRune(found)
		return fmt.Appendf(nil, `\u%04x%s`, first, found[size:])
	})
	return append(text, '\n')
}

var steering = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]|#(?i:vso|teamcity)?\[`)
