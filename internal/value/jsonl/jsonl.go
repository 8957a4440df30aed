// Package jsonl is the one reader of JSON Lines. It splits a stream into lines and says where each is; what a line
// means, and whether it is JSON at all, is the caller's to decide.
//
// It assumes UTF-8 with no byte order mark, which document.Decoded gives.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// bufferSize is the longest line that is yielded without being copied.
const bufferSize = 64 << 10

// Line is a line that is not blank.
type Line struct {
	// Text is the line without its line end. Leading space stays, so that columns are right.
	// The bytes are valid only until the next line is read.
	Text []byte
	// Number counts from 1, blank lines included.
	Number int
	// Offset is where Text starts in the stream, and End where the next line does.
	Offset, End int64
	// Ended is false for a last line with no line end, as a killed writer leaves it.
	Ended bool
}

// TooLongError is the refusal of a line that is past the limit.
type TooLongError struct {
	// Limit is in bytes.
	Limit int
}

func (e *TooLongError) Error() string {
	if e.Limit < 1<<20 {
		return fmt.Sprintf("the line is longer than the limit of %d bytes", e.Limit)
	}
	return fmt.Sprintf("the line is longer than the limit of %d MiB", e.Limit>>20)
}

// Lines yields the lines of r that are not blank. It holds one at a time, and takes linear time.
//
// A line of more than limit bytes, with its line end, comes with no Text and a [*TooLongError] as soon as the limit
// is passed; a caller that goes on gets the line after it. Any other error is r's own and ends the sequence. It comes
// with as much of its line as was read.
func Lines(r io.Reader, limit int) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		s := &splitter{input: bufio.NewReaderSize(r, bufferSize), limit: limit}
		for s.err == nil {
			line, err := s.next()
			if err == nil && len(bytes.TrimSpace(line.Text)) == 0 {
				continue
			}
			if !yield(line, err) {
				return
			}
			s.skipRest()
		}
		if err := s.takeFailure(); err != nil {
			yield(Line{Number: s.number, Offset: s.offset, End: s.offset}, err)
		}
	}
}

// splitter is the state of one pass over a stream.
type splitter struct {
	input  *bufio.Reader
	limit  int
	number int
	offset int64
	// inLine is set while the current line has bytes that are not yet read.
	inLine bool
	// err is what ended the stream.
	err error
}

// next reads one line, blank or not. It stops short in a line that is too long.
func (s *splitter) next() (Line, error) {
	s.number++
	line := Line{Number: s.number, Offset: s.offset}
	// Pieces are joined once: growing one buffer would hold several times the limit before it refused a line.
	var pieces [][]byte
	for {
		piece := s.readPiece()
		line.End = s.offset
		if line.End-line.Offset > int64(s.limit) {
			return line, &TooLongError{s.limit}
		}
		if s.inLine {
			pieces = append(pieces, bytes.Clone(piece))
			continue
		}
		if pieces != nil {
			piece = bytes.Join(append(pieces, piece), nil)
		}
		line.Ended = s.err == nil
		line.Text = bytes.TrimRight(piece, "\r\n")
		return line, s.takeFailure()
	}
}

// readPiece reads up to the next line end, or a buffer's worth.
func (s *splitter) readPiece() []byte {
	piece, err := s.input.ReadSlice('\n')
	s.offset += int64(len(piece))
	s.inLine = errors.Is(err, bufio.ErrBufferFull)
	if !s.inLine {
		s.err = err
	}
	return piece
}

// skipRest passes over what is left of a line that was too long.
func (s *splitter) skipRest() {
	for s.inLine {
		s.readPiece()
	}
}

// takeFailure returns, once, the error that ended the stream early.
func (s *splitter) takeFailure() error {
	if s.err == nil || errors.Is(s.err, io.EOF) {
		return nil
	}
	failure := s.err
	s.err = io.EOF
	return failure
}
