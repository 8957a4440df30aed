package proxy

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// witness is a reply's body, which it records as it passes.
type witness struct {
	io.ReadCloser
	proxy    *Proxy
	question *recording.Question
	secrets  withhold.Secrets
	start    time.Time
	status   int
	text     strings.Builder
	encoding string
	done     bool
}

// watch puts the witness in the place of a reply's body.
func (w *witness) watch(response *http.Response) {
	w.ReadCloser = response.Body
	w.status = response.StatusCode
	w.encoding = response.Header.Get("Content-Encoding")
	response.Body = w
}

// Read stores the reply before its last bytes go on, so that whatever the application has seen is on file.
func (w *witness) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if w.text.Len()+n > wire.MaxBody && !w.done {
		w.done = true
		w.proxy.warn("a reply is larger than the limit of %d MiB, so it is not in the recording", wire.MaxBody>>20)
	}
	if !w.done {
		w.text.Write(p[:n])
	}
	if err != nil || strings.HasSuffix(w.text.String(), "\ndata: [DONE]\n\n") {
		w.finish()
	}
	return n, err
}

// Close also stores: an application may hang up as soon as a stream has said that it is complete.
func (w *witness) Close() error {
	w.finish()
	return w.ReadCloser.Close()
}

func (w *witness) finish() {
	if w.done {
		return
	}
	w.done = true
	text := w.text.String()
	if w.encoding != "" {
		unpacked, err := traffic.Unpack([]byte(text), w.encoding)
		if err != nil {
			w.proxy.warn("a reply is not in the recording: %v", err)
			return
		}
		text = unpacked
	}
	answer := client.Masked(w.secrets, w.question.API, w.status, text)
	answer.LatencyMS = client.Milliseconds(time.Since(w.start))
	if answer.Keeps() {
		w.proxy.store(w.question, answer)
	} else if answer.Failure != nil {
		w.proxy.warn("a reply is not in the recording, as it is an error (%s)", answer.Failure.Class)
	}
}
