package asker

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// What OpenAI's Batch API takes in one file, which also holds one model and one endpoint.
const (
	maxBatchRequests = 50_000
	maxBatchBytes    = 200_000_000
)

type batchPart struct {
	file            *os.File
	buffer          *bufio.Writer
	requests, bytes int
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
	for _, part := range b.parts {
		err = errors.Join(err, part.buffer.Flush(), part.file.Close())
	}
	b.parts = nil
	return err
}

// Batched returns the number of requests in each batch file written so far, by its path.
func (a *Asker) Batched() map[string]int {
	written := map[string]int{}
	if a.batch != nil {
		for _, part := range a.batch.parts {
			written[part.file.Name()] = part.requests
		}
	}
	return written
}

var requestLine = regexp.MustCompile(`^\{"custom_id":"\w+","method":"POST",`)

func holdsRequests(path string) bool {
	start, _ := output.Older(path)
	return requestLine.MatchString(start)
}

// CheckBatchOut refuses a path for requests where it holds anything but an earlier batch of them.
func CheckBatchOut(path string) error {
	if _, exists := output.Older(path); exists && !holdsRequests(path) {
		return fmt.Errorf("%s is not a batch of requests that --batch-out wrote; choose another name", path)
	}
	return nil
}

// partPath returns the path of a batch's file, counted from 1.
func partPath(out string, number int) string {
	if number == 1 {
		return out
	}
	extension := filepath.Ext(out)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(out, extension), number, extension)
}

// clearRequests removes an earlier batch's files, so that no request in them is paid for again.
func clearRequests(out string) error {
	// Some of the first files may have been taken away.
	const alwaysTried = 9
	for number := 1; ; number++ {
		path := partPath(out, number)
		info, err := os.Lstat(path)
		switch {
		case err != nil && number >= alwaysTried:
			return nil
		case !holdsRequests(path):
			continue
		case info.Mode().IsRegular():
			err = os.Remove(path)
		default:
			err = os.Truncate(path, 0) // a link stays
		}
		if err != nil {
			return err
		}
	}
}

func createPart(out string, number int) (*os.File, error) {
	path := partPath(out, number)
	if err := CheckBatchOut(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
}
