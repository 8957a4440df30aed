// Package stable hashes texts in a way that never changes, since stored files hold the results.
package stable

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Hash returns 16 hexadecimal digits that stand for a sequence of texts. Stored files depend on it.
func Hash(texts ...string) string {
	digest := sha256.New()
	for _, text := range texts {
		digest.Write(binary.BigEndian.AppendUint64(nil, uint64(len(text))))
		digest.Write([]byte(text))
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}
