// An adapter for pctcheck. Its names have prefixes, so that they never clash with those of the setup or the package.
package main

import (
	_bufio "bufio"
	_binary "encoding/binary"
	_fmt "fmt"
	_io "io"
	_url "net/url"
	_os "os"
	_reflect "reflect"
	_runtime "runtime"
	_strings "strings"
)

// SETUP

func pctcheckCall(request *pctcheckRequest) []interface{} {
	return pctcheckResults(request.text()) // CALL
}

// pctcheckResults takes a value, or a value and an error or a bool.
func pctcheckResults(results ...interface{}) []interface{} { return results }

type pctcheckPairs [][2]string

// Values groups the pairs by name.
func (pairs pctcheckPairs) Values() _url.Values {
	values := _url.Values{}
	for _, pair := range pairs {
		values.Add(pair[0], pair[1])
	}
	return values
}

type pctcheckRequest struct {
	heads []byte
	data  string
}

func (request *pctcheckRequest) size() int {
	head := _binary.LittleEndian.Uint32(request.heads)
	request.heads = request.heads[4:]
	return int(head >> 8)
}

func (request *pctcheckRequest) text() (text string) {
	size := request.size()
	text, request.data = request.data[:size], request.data[size:]
	return
}

func (request *pctcheckRequest) pairs() pctcheckPairs {
	pairs := make(pctcheckPairs, request.size())
	for i := range pairs {
		request.size()
		pairs[i] = [2]string{request.text(), request.text()}
	}
	return pairs
}

type pctcheckReply struct{ heads, data []byte }

func (reply *pctcheckReply) head(tag byte, size int) {
	reply.heads = append(reply.heads, tag, byte(size), byte(size>>8), byte(size>>16))
}

func (reply *pctcheckReply) text(tag byte, text string) {
	reply.head(tag, len(text))
	reply.data = append(reply.data, text...)
}

func (reply *pctcheckReply) put(value _reflect.Value, depth int) {
	switch kind := value.Kind(); {
	case kind == _reflect.String:
		reply.text('b', value.String())
	case kind == _reflect.Invalid || kind == _reflect.Ptr && value.IsNil():
		reply.head('n', 0)
	case depth > 12:
		reply.text('o', value.Type().String())
	case kind == _reflect.Slice && value.Type().Elem().Kind() == _reflect.Uint8:
		reply.text('b', string(value.Bytes()))
	case kind == _reflect.Slice || kind == _reflect.Array:
		reply.head('l', value.Len())
		for i := 0; i < value.Len(); i++ {
			reply.put(value.Index(i), depth+1)
		}
	case kind == _reflect.Map:
		reply.head('m', value.Len())
		for entries := value.MapRange(); entries.Next(); {
			reply.pair(entries.Key(), entries.Value(), depth)
		}
	case kind == _reflect.Struct && value.NumField() == 2:
		reply.pair(value.Field(0), value.Field(1), depth)
	case kind == _reflect.Ptr || kind == _reflect.Interface:
		reply.put(value.Elem(), depth+1)
	default:
		reply.text('o', value.Type().String())
	}
}

func (reply *pctcheckReply) pair(name, value _reflect.Value, depth int) {
	reply.head('l', 2)
	reply.put(name, depth+2)
	reply.put(value, depth+2)
}

func (reply *pctcheckReply) answer(request *pctcheckRequest) {
	defer func() {
		if cause := recover(); cause != nil {
			reply.text('f', _fmt.Sprintf("panic: %.200v", cause))
		}
	}()
	results := pctcheckCall(request)
	last := results[len(results)-1]
	if err, failed := last.(error); failed {
		reply.text('e', _strings.ToValidUTF8(_fmt.Sprintf("%T: %.200v", err, err), "?"))
	} else if ok, isBool := last.(bool); isBool && !ok {
		reply.head('n', 0)
	} else {
		reply.put(_reflect.ValueOf(results[0]), 0)
	}
}

func main() {
	requests, replies := *_os.Stdin, *_os.Stdout
	if _os.Getenv("PCTCHECK_PRIVATE_CHANNEL") != "" {
		requests, replies = *_os.NewFile(3, "requests"), *_os.NewFile(4, "replies")
	}
	// This also reaches a logger that already holds os.Stdout.
	*_os.Stdout = *_os.Stderr
	_fmt.Fprintln(&replies, "pctcheck 1 bytes go", _strings.TrimPrefix(_runtime.Version(), "go"))
	input, reply := _bufio.NewReader(&requests), pctcheckReply{}
	for sizes := make([]uint32, 2); _binary.Read(input, _binary.LittleEndian, sizes) == nil; {
		frame := make([]byte, 4*sizes[0]+sizes[1])
		if _, err := _io.ReadFull(input, frame); err != nil {
			return
		}
		request := pctcheckRequest{frame[:4*sizes[0]], string(frame[4*sizes[0]:])}
		reply = pctcheckReply{append(reply.heads[:0], make([]byte, 8)...), reply.data[:0]}
		for len(request.heads) > 0 {
			reply.answer(&request)
		}
		_binary.LittleEndian.PutUint32(reply.heads, uint32(len(reply.heads)/4-2))
		_binary.LittleEndian.PutUint32(reply.heads[4:], uint32(len(reply.data)))
		replies.Write(append(reply.heads, reply.data...))
	}
}
