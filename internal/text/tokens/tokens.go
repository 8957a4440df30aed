// Package tokens estimates what a text costs a model. It knows one encoding, and loads it on first use.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var tokenizer = sync.OnceValue(codec.NewO200kBase)

// Count counts a text's tokens in the o200k_base encoding, which is loaded on first use.
func Count(text string) int {
	// The encoder takes quadratic time on one long word, so it is given pieces.
	const pieceBytes = 4096
	total := 0
	for text != "" {
		piece := text[:min(len(text), pieceBytes)]
		text = text[len(piece):]
		n, _ := tokenizer().Count(piece)
		total += n
	}
	return total
}
