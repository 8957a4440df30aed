package traffic_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/document"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "traffic")
}

const (
	request = `{"messages":[]}`
	reply   = `{"choices":[]}`
	pair    = `{"request":` + request + `,"response":` + reply + `}`
	read    = "chat 200 " + request + " " + reply
)

const cassette = `interactions:
- request:
    method: POST
    uri: http://127.0.0.1/v1/chat/completions
    body: '{"messages":[]}'
  response:
    status: {code: 200}
    body:
      string: |
        data: 1

        data: 2
`

// contents words a file's exchanges, and then its problems.
func contents(name, text string) []string {
	var problems document.Problems
	exchanges, err := traffic.Read(Write(name, text), problems.In(name))
	var found []string
	for _, x := range exchanges {
		if x.API == nil {
			found = append(found, "passed over: "+x.Unusable)
		} else {
			found = append(found, fmt.Sprintf("%s %d %s %s", x.API.Name, x.Status, x.Request, x.Response))
		}
	}
	for _, problem := range problems {
		found = append(found, problem.Error())
	}
	if err != nil {
		found = append(found, "refused: "+err.Error())
	}
	return found
}

var _ = DescribeTable("a file", func(name, text string, want ...any) {
	Expect(contents(name, text)).To(HaveExactElements(want...))
},
	Entry("of JSON Lines", "t.jsonl", pair+"\n"+pair, read, read),
	Entry("of JSON Lines under any name", "t.log", pair+"\n", read),
	Entry("with a byte order mark, CRLF and blank lines", "t.jsonl", "\uFEFF"+pair+"\r\n\r\n"+pair, read, read),
	Entry("with a bad line, whose place is given", "t.jsonl", pair+"\n\n  oops\n"+pair,
		read, read, HavePrefix("t.jsonl:3:3: ")),
	Entry("with a record of something else", "t.jsonl", pair+"\n{}", read, ContainSubstring("something other")),
	Entry("of one JSON list", "t.json", "[\n"+pair+",\n"+pair+"]", read, read),
	Entry("of HAR's shape", "t.har", `{"log":{"entries":[`+pair+`]}}`, read),
	Entry("in YAML, whose blank lines count", "t.yaml", cassette, "chat 200 "+request+" data: 1\n\ndata: 2\n"),
	Entry("with a request to another endpoint", "t.jsonl", `{"request":{"url":"/v1/embeddings"}}`, "passed over: "),
	Entry("saved without bodies", "t.jsonl", `{"request":{"url":"/v1/responses"}}`, ContainSubstring("no body")),
	Entry("that is empty", "t.jsonl", "", ContainSubstring("the file is empty")),
	Entry("that is a suite", "t.yaml", "cases: []", MatchRegexp("^refused: .*a suite already")),
	Entry("that is not UTF-8", "t.jsonl", pair+"\n\xe9\n", MatchRegexp("^refused: .*:2:1: this is not UTF-8")),
)

type packer func(io.Writer) io.WriteCloser

func (p packer) pack(text string) []byte {
	var packed bytes.Buffer
	writer := p(&packed)
	Must(io.WriteString(writer, text))
	Expect(writer.Close()).To(Succeed())
	return packed.Bytes()
}

var (
	inGzip    packer = func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	inZlib    packer = func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }
	inZstd    packer = func(w io.Writer) io.WriteCloser { return Must(zstd.NewWriter(w)) }
	inBrotli  packer = func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }
	inDeflate packer = func(w io.Writer) io.WriteCloser { return Must(flate.NewWriter(w, flate.BestSpeed)) }
)

var _ = DescribeTable("a body is unpacked, unless it is cut off", func(p packer, encoding string) {
	packed := p.pack(reply)
	record := fmt.Sprintf(`{"request":%s,"response":{"headers":{"content-encoding":[%q]},"body":{"base64_string":%q}}}`,
		request, encoding, base64.StdEncoding.EncodeToString(packed))
	Expect(contents("t.jsonl", record)).To(HaveExactElements(read))
	Expect(traffic.Unpack(packed[:len(packed)/2], encoding)).Error().To(MatchError(ContainSubstring("neither text")))
},
	Entry("from gzip", inGzip, ""),
	Entry("from gzip under a wrong header", inGzip, "br"),
	Entry("from zlib", inZlib, ""),
	Entry("from zlib that is called deflate", inZlib, "deflate"),
	Entry("from bare deflate", inDeflate, "Deflate"),
	Entry("from zstd", inZstd, ""),
	Entry("from brotli", inBrotli, "br"),
	Entry("from brotli whose header was filtered", inBrotli, ""),
)

var _ = It("takes a text as it is, whatever its header says", func() {
	Expect(traffic.Unpack([]byte(reply), "gzip")).To(Equal(reply))
})
