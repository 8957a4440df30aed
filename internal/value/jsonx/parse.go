package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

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
	p.text = text
	p.loose = loose
	p.offset = 0
	p.at = Position{Line: 1, Column: 1}
	v, err := p.value(0)
	if err != nil {
		return nil, p.explain(err)
	}
	if rest := bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		at := p.advance(len(text) - len(rest))
		return nil, &SyntaxError{Position: at, Reason: "more text follows the first JSON value"}
	}
	return v, nil
}

func (p *parser) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		end := p.advance(len(p.text))
		return &SyntaxError{Position: end, Reason: "the JSON ends before its value does", Unfinished: true}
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
		v.Kind = String
		v.Text = token.String()
	case 't', 'f':
		v.Kind = Bool
		v.Text = token.String()
	case '0':
		v.Kind = Number
		v.Text = token.String()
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
		member.Value, err = p.value(depth)
		if err != nil {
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
