package traffic

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// codings are HTTP's compressions, those that check their own header first.
var codings = []func(io.Reader) (io.Reader, error){
	func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	func(r io.Reader) (io.Reader, error) {
		// With a concurrency of 1 it starts no goroutine, and so needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(wire.MaxBody))
	},
	func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	// Some servers send deflate without zlib's wrapping.
	func(r io.Reader) (io.Reader, error) { return flate.NewReader(r), nil },
}

// Unpack returns a body's text, whichever way it was compressed. It goes by the bytes, as recorders keep the
// Content-Encoding of a body that they have unpacked, and filter it from one that they have not.
func Unpack(data []byte) (string, error) {
	if isText(data) {
		return string(data), nil
	}
	for _, open := range codings {
		unpacking, err := open(bytes.NewReader(data))
		if err != nil {
			continue
		}
		text, err := io.ReadAll(io.LimitReader(unpacking, wire.MaxBody+1))
		if len(text) > wire.MaxBody {
			return "", fmt.Errorf("a compressed body is larger than the limit of %d MiB", wire.MaxBody>>20)
		}
		if err == nil && len(text) > 0 && isText(text) {
			return string(text), nil
		}
	}
	return "", errors.New("a body is neither text nor whole gzip, deflate, brotli or zstd")
}

func isText(data []byte) bool {
	isControl := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl)
}
