package source

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// What OpenAI's Batch API takes in one file, which also holds one model and one endpoint.
const (
	maxBatchRequests = 50_000
	maxBatchBytes    = 200_000_000
)

// batch stands for a model that is asked through files. A request's custom_id is its key in the recording.
type batch struct {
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

type batchPart struct {
	file            *os.File
	buffer          *bufio.Writer
	requests, bytes int
}

func openBatch(in []string, out string) (*batch, error) {
	b := &batch{replies: map[string]batchReply{}, out: out, written: map[string]bool{}, open: map[string]*batchPart{}}
	var problems document.Problems
	for _, path := range in {
		if info, err := os.Stat(path); err == nil && info.Size() > document.MaxTrafficBytes {
			return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB; give it in parts",
				path, document.MaxTrafficBytes>>20)
		}
		text, err := document.ReadText(path, document.MaxTrafficBytes)
		if err != nil {
			return nil, err
		}
		number := int32(0)
		for line := range strings.Lines(string(text)) {
			number++
			if strings.TrimSpace(line) != "" && !b.read(line) {
				problems.In(path)(jsonx.Position{Line: number}, "want a batch's reply: a JSON object with custom_id, and response or error")
			}
		}
	}
	if err := problems.Err(); err != nil || out == "" {
		return b, err
	}
	return b, clearRequests(out)
}

func (b *batch) read(line string) bool {
	if !jsonx.Valid([]byte(line)) {
		return false
	}
	id, response, failure := gjson.Get(line, "custom_id").Str, gjson.Get(line, "response"), gjson.Get(line, "error")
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

func (b *batch) ask(key string, request *wire.Request) (*client.Answer, error) {
	if reply, found := b.replies[key]; found {
		if answer := client.NewAnswer(request.API, reply.status, reply.body); answer.Keeps() {
			return answer, nil
		} else if b.out == "" {
			return failed(Pending, "the batch failed here ("+answer.Failure.Error()+"); --batch-out writes the request again"), nil
		}
	}
	if b.out == "" {
		return failed(Pending, "no batch has answered this request; --batch-out writes it"), nil
	}
	return failed(Pending, "the request is in the batch file"), b.write(key, request)
}

func (b *batch) write(key string, request *wire.Request) error {
	path, body := request.API.Post(request.Append(nil))
	line := fmt.Appendf(nil, `{"custom_id":%q,"method":"POST","url":"/v1/%s","body":%s}`+"\n", key, path, body)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.written[key] {
		return nil
	}
	group := request.Model + " " + request.API.Name
	part := b.open[group]
	if part == nil || part.requests == maxBatchRequests || part.bytes+len(line) > maxBatchBytes {
		file, err := createPart(b.out, len(b.parts)+1)
		if err != nil {
			return err
		}
		part = &batchPart{file: file, buffer: bufio.NewWriter(file)}
		b.open[group] = part
		b.parts = append(b.parts, part)
	}
	b.written[key] = true
	part.requests++
	part.bytes += len(line)
	_, err := part.buffer.Write(line)
	return err
}

func (b *batch) close() (err error) {
	if b == nil {
		return nil
	}
	for _, part := range b.parts {
		err = errors.Join(err, part.buffer.Flush(), part.file.Close())
	}
	b.parts = nil
	return err
}

// Batched returns the number of requests in each batch file written so far, by its path.
func (s *Source) Batched() map[string]int {
	written := map[string]int{}
	if s.batch != nil {
		for _, part := range s.batch.parts {
			written[part.file.Name()] = part.requests
		}
	}
	return written
}
