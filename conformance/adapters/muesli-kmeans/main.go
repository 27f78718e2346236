// Answers meanshift-spec's protocol (docs/reference/protocol.md) with muesli/kmeans.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

type object = map[string]any

// A float is a string on the wire when it is not finite.
type float float64

func (x *float) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*x = float(value)
	return err
}

func (x float) MarshalJSON() ([]byte, error) {
	if value := float64(x); !math.IsNaN(value) && !math.IsInf(value, 0) {
		return json.Marshal(value)
	}
	names := map[string]string{"NaN": "NaN", "+Inf": "Infinity", "-Inf": "-Infinity"}
	return json.Marshal(names[fmt.Sprint(float64(x))])
}

func convert[To, From ~float64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

// The library gives each cluster's rows and no labels, so a row carries its number.
type row struct {
	clusters.Observation
	index int
}

type input struct {
	X, Predict [][]float
	K          *int `json:"n_clusters"`
}

func fit(given input) (reply object) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = object{"error": "internal", "message": fmt.Sprint("panic: ", cause)}
		}
	}()
	if given.K == nil {
		return object{"error": "unsupported", "message": "it has no default number of clusters"}
	}
	var rows clusters.Observations
	for i, values := range given.X {
		rows = append(rows, row{clusters.Coordinates(convert[float64](values)), i})
	}
	found, err := kmeans.New().Partition(rows, *given.K)
	if err != nil {
		return object{"error": "refused", "message": err.Error()}
	}
	centers, labels := [][]float{}, make([]int, len(rows))
	for label, cluster := range found {
		centers = append(centers, convert[float](cluster.Center))
		for _, member := range cluster.Observations {
			labels[member.(row).index] = label
		}
	}
	output := object{"centers": centers, "labels": labels}
	if given.Predict != nil {
		predicted := make([]int, len(given.Predict))
		for i, values := range given.Predict {
			predicted[i] = found.Nearest(clusters.Coordinates(convert[float64](values)))
		}
		output["predicted"] = predicted
	}
	return object{"output": output}
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var request struct {
			ID    int
			Op    string
			Input input
		}
		if err := requests.Decode(&request); err != nil {
			panic(err)
		}
		reply := object{
			"protocol": 1, "spec": "1.1", "name": "muesli/kmeans", "version": "0.3.1",
			"operations": object{"kmeans": []string{"n_clusters", "predict"}},
		}
		if request.Op != "hello" {
			reply = fit(request.Input)
		}
		reply["id"] = request.ID
		if err := replies.Encode(reply); err != nil {
			panic(err)
		}
	}
}
