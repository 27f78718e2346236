// Package wire is meanshift-spec's protocol, for any adapter in Go. It validates nothing.
package wire

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
)

// Object is a hello or an output.
type Object = map[string]any

// Unsupported is the error for a request that the library has no way to take.
type Unsupported string

func (why Unsupported) Error() string { return string(why) }

// Input is a request's input. Reading a key that it lacks ends the request as unsupported.
type Input map[string]json.RawMessage

func (input Input) Has(key string) bool { return input[key] != nil }

// Read gives a value of any type that holds no float, such as a bool or a string.
func Read[T any](input Input, key string) (value T) {
	if !input.Has(key) {
		panic(Unsupported("it needs " + key))
	}
	if json.Unmarshal(input[key], &value) != nil {
		panic(Unsupported("it needs another form of " + key))
	}
	return value
}

func (input Input) Integer(key string) int { return Read[int](input, key) }

func (input Input) Number(key string) float64 { return float64(Read[float](input, key)) }

func (input Input) Numbers(key string) []float64 { return plain(Read[[]float](input, key)) }

func (input Input) Table(key string) [][]float64 {
	rows := [][]float64{}
	for _, row := range Read[[][]float](input, key) {
		rows = append(rows, plain(row))
	}
	return rows
}

// A float is a string on the wire when it is not finite.
type float float64

func (x *float) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*x = float(value)
	return err
}

func plain(values []float) []float64 {
	converted := make([]float64, len(values))
	for i, value := range values {
		converted[i] = float64(value)
	}
	return converted
}

// spelt replaces each float that is not finite, in slices and maps of any type.
func spelt(value any) any {
	switch held := reflect.ValueOf(value); held.Kind() {
	case reflect.Float32, reflect.Float64:
		switch x := held.Float(); {
		case math.IsNaN(x):
			return "NaN"
		case math.IsInf(x, 1):
			return "Infinity"
		case math.IsInf(x, -1):
			return "-Infinity"
		default:
			return x
		}
	case reflect.Slice, reflect.Array:
		items := make([]any, held.Len())
		for i := range items {
			items[i] = spelt(held.Index(i).Interface())
		}
		return items
	case reflect.Map:
		items := Object{}
		for _, key := range held.MapKeys() {
			items[key.String()] = spelt(held.MapIndex(key).Interface())
		}
		return items
	}
	return value
}

// Run answers one request. An error is the library's refusal, and a panic is a crash.
type Run func(operation string, input Input) (Object, error)

func answer(run Run, operation string, input Input) (reply Object) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = failure("internal", "panic: ", cause)
		}
	}()
	output, err := run(operation, input)
	if err != nil {
		return failure("refused", "", err)
	}
	return Object{"output": spelt(output)}
}

func failure(kind, prefix string, cause any) Object {
	if why, ok := cause.(Unsupported); ok {
		return Object{"error": "unsupported", "message": why}
	}
	return Object{"error": kind, "message": fmt.Sprint(prefix, cause)}
}

// Serve answers requests until standard input ends.
func Serve(hello Object, run Run) {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	// Standard output is for replies alone, so what the library prints goes to standard error.
	os.Stdout = os.Stderr
	for {
		var request struct {
			ID    int
			Op    string
			Input Input
		}
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply := Object{"protocol": 1, "spec": "1.2"}
		if request.Op == "hello" {
			maps.Copy(reply, hello)
		} else {
			reply = answer(run, request.Op, request.Input)
		}
		reply["id"] = request.ID
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
