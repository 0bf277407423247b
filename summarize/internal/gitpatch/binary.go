package gitpatch

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

const (
	// lengthMarks has the letter that opens a line of n bytes at n-1.
	lengthMarks  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base85Digits = "0123456789" + lengthMarks + "!#$%&()*+-;<=>?@^_`{|}~"
)

// writeBinary writes both versions whole, so that the patch also applies in reverse.
func writeBinary(out *bufio.Writer, before, after *treediff.Content) error {
	fmt.Fprintln(out, "GIT binary patch")
	for _, content := range []*treediff.Content{after, before} {
		var packed bytes.Buffer
		packer := zlib.NewWriter(&packed)
		if _, err := io.Copy(packer, content); err != nil {
			return err
		}
		_ = packer.Close() // writing to memory cannot fail
		fmt.Fprintf(out, "literal %d\n", content.Size)
		for line := range slices.Chunk(packed.Bytes(), len(lengthMarks)) {
			fmt.Fprintf(out, "%c%s\n", lengthMarks[len(line)-1], base85(line))
		}
		fmt.Fprintln(out)
	}
	return nil
}

// base85 differs from encoding/ascii85 in its digits, and in padding the last group.
func base85(data []byte) (text []byte) {
	for group := range slices.Chunk(data, 4) {
		var padded [4]byte
		copy(padded[:], group)
		value := binary.BigEndian.Uint32(padded[:])
		var digits [5]byte
		for i := len(digits) - 1; i >= 0; i-- {
			digits[i], value = base85Digits[value%85], value/85
		}
		text = append(text, digits[:]...)
	}
	return text
}
