package importer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// spool keeps exchanges in a temporary file, which has no name where the system allows that.
type spool struct {
	file *os.File
	size int64
}

// ticket is what it takes to load an exchange again: its place, and the parts that it shares with others.
type ticket struct {
	offset int64
	size   int
	set    *toolset
	format *jsonx.Value
}

type spooled struct {
	Model      runfile.Model
	Messages   json.RawMessage
	Instructed bool
	Choice     string
	Parallel   *bool
	Reply      string
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "tooltrial-import-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, nothing stays behind even if the process is killed.
	_ = os.Remove(file.Name())
	return &spool{file: file}, nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func (s *spool) put(x *exchange) (ticket, error) {
	data, err := jsonx.Marshal(spooled{
		Model:      x.model,
		Messages:   chatForm(x.messages).Append(nil),
		Instructed: x.instructed,
		Choice:     x.choice,
		Parallel:   x.parallel,
		Reply:      x.answer.Body,
	})
	if err != nil {
		return ticket{}, err
	}
	if _, err := s.file.Write(data); err != nil {
		return ticket{}, fmt.Errorf("import needs temporary space of about the traffic's size: %w", err)
	}
	t := ticket{offset: s.size, size: len(data), set: x.set, format: x.format}
	s.size += int64(len(data))
	return t, nil
}

func (s *spool) load(t ticket) (*exchange, error) {
	data := make([]byte, t.size)
	if _, err := s.file.ReadAt(data, t.offset); err != nil {
		return nil, err
	}
	var kept spooled
	if err := jsonx.Unmarshal(data, &kept); err != nil {
		return nil, err
	}
	return &exchange{
		model:      kept.Model,
		messages:   wire.ReadMessages(gjson.ParseBytes(kept.Messages).Array()),
		instructed: kept.Instructed,
		choice:     kept.Choice,
		parallel:   kept.Parallel,
		set:        t.set,
		format:     t.format,
		answer:     client.NewAnswer(apis.Named(kept.Model.API), http.StatusOK, kept.Reply),
	}, nil
}

func (s *spool) loadChain(c chain) ([]*exchange, error) {
	exchanges := make([]*exchange, len(c))
	for i, e := range c {
		x, err := s.load(e.ticket)
		if err != nil {
			return nil, err
		}
		exchanges[i] = x
	}
	return exchanges, nil
}

func chatForm(messages []wire.Message) *jsonx.Value {
	list := jsonx.NewArray()
	for _, m := range messages {
		list.Items = append(list.Items, m.ForSuite())
	}
	return list
}

// readMessages is the reverse of chatForm, for a suite's messages.
func readMessages(messages []json.RawMessage) []wire.Message {
	var list []gjson.Result
	for _, message := range messages {
		list = append(list, gjson.ParseBytes(message))
	}
	return wire.ReadMessages(list)
}
