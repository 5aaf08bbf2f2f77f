// The adapter for Go's net/url. Its argument names the function.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net/url"
	"os"
	"runtime"
	"strings"
)

var functions = map[string]func(x string, pairs url.Values) (any, error){
	// FUNCTIONS
}

var heads, data []byte

func put(tag byte, size int, text string) {
	heads = binary.LittleEndian.AppendUint32(heads, uint32(size)<<8|uint32(tag))
	data = append(data, text...)
}

func answer(result any, err error) {
	if err != nil {
		text := strings.ToValidUTF8(fmt.Sprintf("%T: %.200v", err, err), "?")
		put('e', len(text), text)
		return
	}
	switch result := result.(type) {
	case string:
		put('b', len(result), result)
	case url.Values:
		put('m', len(result), "")
		for name, values := range result {
			put('l', 2, "")
			answer(name, nil)
			put('l', len(values), "")
			for _, value := range values {
				answer(value, nil)
			}
		}
	}
}

func main() {
	call, input := functions[os.Args[1]], bufio.NewReader(os.Stdin)
	fmt.Println("pctcheck 1 bytes go", strings.TrimPrefix(runtime.Version(), "go"))
	var sizes [2]uint32
	for binary.Read(input, binary.LittleEndian, sizes[:]) == nil {
		frame := make([]byte, 4*sizes[0]+sizes[1])
		if _, err := io.ReadFull(input, frame); err != nil {
			return
		}
		asked, rest := frame[:4*sizes[0]], string(frame[4*sizes[0]:])
		nextSize := func() (size uint32) {
			size, asked = binary.LittleEndian.Uint32(asked)>>8, asked[4:]
			return
		}
		nextString := func() (text string) {
			size := nextSize()
			text, rest = rest[:size], rest[size:]
			return
		}
		heads, data = append(heads[:0], make([]byte, 8)...), data[:0]
		for len(asked) > 0 {
			if asked[0] != 'l' {
				answer(call(nextString(), nil))
				continue
			}
			pairs := url.Values{}
			for count := nextSize(); count > 0; count-- {
				nextSize()
				pairs.Add(nextString(), nextString())
			}
			answer(call("", pairs))
		}
		binary.LittleEndian.PutUint32(heads, uint32(len(heads)/4-2))
		binary.LittleEndian.PutUint32(heads[4:], uint32(len(data)))
		os.Stdout.Write(append(heads, data...))
	}
}
