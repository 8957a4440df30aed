package recording

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Sent is what a program did at one point: it made a request, or it ended. A replay without the program goes by these.
type Sent struct {
	Ended bool `json:"ended,omitzero"`
	runfile.Sent
	System string            `json:"system,omitempty"`
	Tools  []json.RawMessage `json:"tools,omitempty"`
	// Calls holds those that a client made of its servers just before.
	Calls []runfile.Call `json:"calls,omitempty"`
}

type sentContent struct {
	Sent json.RawMessage `json:"sent"`
}

// Sent returns what is stored under a key, or nil.
func (f *File) Sent(key string) (*Sent, error) {
	line, err := lookUp[sentContent](f, key)
	if line == nil {
		return nil, err
	}
	sent := new(Sent)
	if err := jsonx.Unmarshal(f.withTexts(line.Sent), sent); err != nil {
		return nil, fmt.Errorf("reading the recording: %w", err)
	}
	for i, ref := range sent.Tools {
		sent.Tools[i] = f.Definition(jsonx.MustParse(string(ref)).Str())
	}
	return sent, nil
}

// StoreSent adds what a program did, in the place of what it did there before.
func (f *File) StoreSent(key string, sent Sent) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	tools := sent.Tools
	sent.Tools = nil
	for _, text := range tools {
		if err := f.add(toolLine, Ref(text), definition{text}); err != nil {
			return err
		}
		sent.Tools = append(sent.Tools, json.RawMessage(jsonx.Quote(Ref(text))))
	}
	content, err := jsonx.Marshal(sent)
	if err != nil {
		return err
	}
	if content, err = f.shareTexts(content); err != nil {
		return err
	}
	return f.add(sentLine, key, sentContent{content})
}

// longText is the size from which a text is worth a line of its own.
const longText = 400

var textRef = lazy.Regexp(`"⟦text ([0-9a-f]{12})⟧"`)

type textContent struct {
	Text string `json:"text"`
}

// shareTexts stores each long text of some JSON, and puts a ref in its place. The caller holds the mutex.
func (f *File) shareTexts(content []byte) ([]byte, error) {
	value, err := jsonx.ParseLoose(content)
	shared := value.MapStrings(func(text string) string {
		if len(text) < longText {
			return text
		}
		ref := Ref([]byte(textLine + text))
		err = errors.Join(err, f.add(textLine, ref, textContent{text}))
		return "⟦text " + ref + "⟧"
	})
	return shared.Append(nil), err
}

// withTexts is the reverse. A ref whose line is lost stays, so that its request matches no other.
func (f *File) withTexts(content []byte) []byte {
	return textRef().ReplaceAllFunc(content, func(ref []byte) []byte {
		line, _ := lookUp[textContent](f, string(textRef().FindSubmatch(ref)[1]))
		if line == nil {
			return ref
		}
		return jsonx.AppendString(nil, line.Text)
	})
}
