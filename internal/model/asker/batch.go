package asker

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonl"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// batch is the Source that asks through files. A request's custom_id is its key in the recording.
type batch struct {
	asker   *Asker
	replies map[string]batchReply
	out     string

	mutex   sync.Mutex
	written map[string]bool
	parts   []*batchPart
	open    map[string]*batchPart
}

type batchReply struct {
	status int
	body   string
}

func openBatch(a *Asker, in []string, out string) (*batch, error) {
	b := &batch{
		asker:   a,
		replies: map[string]batchReply{},
		out:     out,
		written: map[string]bool{},
		open:    map[string]*batchPart{},
	}
	var problems document.Problems
	for _, path := range in {
		if err := b.readFile(path, problems.In(path)); err != nil {
			return nil, err
		}
	}
	if err := problems.Err(); err != nil || out == "" {
		return b, err
	}
	return b, clearRequests(out)
}

func (b *batch) readFile(path string, report document.Reporter) error {
	const limit = document.MaxTrafficBytes
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB; give it in parts", path, limit>>20)
	}
	text, err := document.ReadText(path, limit)
	if err != nil {
		return err
	}
	for line, err := range jsonl.Lines(bytes.NewReader(text), limit) {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if !jsonx.Valid(line.Text) || !b.read(string(line.Text)) {
			at := jsonx.Position{Line: int32(line.Number)}
			report(at, "want a batch's reply: a JSON object with custom_id, and response or error")
		}
	}
	return nil
}

// read keeps the reply in a line of JSON, and reports whether it is one.
func (b *batch) read(line string) bool {
	id := gjson.Get(line, "custom_id").Str
	response := gjson.Get(line, "response")
	failure := gjson.Get(line, "error")
	reply := batchReply{int(response.Get("status_code").Int()), response.Get("body").String()}
	if reply.body == "" {
		reply = batchReply{max(reply.status, 500), `{"error":` + failure.Raw + `}`}
	} else if reply.status == 0 {
		reply.status = 200
	}
	// A request that failed in one batch may have been answered in another.
	if b.replies[id].status != 200 {
		b.replies[id] = reply
	}
	return id != "" && (response.IsObject() || failure.Type != gjson.Null)
}

func (b *batch) Ask(_ context.Context, q Question) (*client.Answer, error) {
	s := b.asker.servers[q.Model.Name]
	filled := s.given.fill(q)
	key := b.asker.Outline(q).Key()
	if reply, found := b.replies[key]; found {
		answer := client.NewAnswer(q.API, reply.status, reply.body)
		if answer.Keeps() {
			return s.Decode(q.API, filled.Append(nil), answer.Status, answer.Body), nil
		}
		if b.out == "" {
			const format = "the batch failed here (%s); --batch-out writes the request again"
			return Failed(Pending, fmt.Sprintf(format, answer.Failure.Error())), nil
		}
	}
	if b.out == "" {
		return Failed(Pending, "no batch has answered this request; --batch-out writes it"), nil
	}
	request := *filled.Request
	if len(s.given.real) > 0 {
		// A batch is signed by its upload, and needs no credential.
		request.Params = withhold.WithoutCredentials(request.Params)
	}
	return Failed(Pending, "the request is in the batch file"), b.write(key, &request)
}
