package traffic

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/tooltrial/tooltrial/internal/wire"
)

var errNotUnpacked = errors.New("a body is neither text nor whole gzip, deflate, brotli or zstd")

// Unpack returns a body's text. encoding is its Content-Encoding, if it has one. The bytes count for more than that, as
// recorders keep the header of a body that they have unpacked, and filter it from one that they have not.
func Unpack(data []byte, encoding string) (string, error) {
	if isText(data) {
		return string(data), nil
	}
	reader, err := decompressor(data, strings.ToLower(encoding))
	if err != nil {
		return "", errNotUnpacked
	}
	text, err := io.ReadAll(io.LimitReader(reader, wire.MaxBody+1))
	if len(text) > wire.MaxBody {
		return "", fmt.Errorf("a compressed body is larger than the limit of %d MiB", wire.MaxBody>>20)
	}
	if err != nil || len(text) == 0 || !isText(text) {
		return "", errNotUnpacked
	}
	return string(text), nil
}

func decompressor(data []byte, encoding string) (io.Reader, error) {
	packed := bytes.NewReader(data)
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return gzip.NewReader(packed)
	case bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")):
		// With a concurrency of 1 it starts no goroutine, and so needs no closing.
		return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(wire.MaxBody))
	case hasZlibHeader(data) && encoding != "br":
		return zlib.NewReader(packed)
	case encoding == "deflate":
		return flate.NewReader(packed), nil // some servers leave out zlib's wrapping
	}
	return brotli.NewReader(packed), nil // it has no magic number
}

// hasZlibHeader follows RFC 1950: the method is 8, and the first two bytes are a multiple of 31.
func hasZlibHeader(data []byte) bool {
	return len(data) >= 2 && data[0]&0x0f == 8 && binary.BigEndian.Uint16(data)%31 == 0
}

func isText(data []byte) bool {
	isControl := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl)
}
