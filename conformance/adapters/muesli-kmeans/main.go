// Answers meanshift-spec's protocol (docs/reference/protocol.md) with muesli/kmeans.
package main

import (
	"wire"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

// The library gives each cluster's rows and no labels, so a row carries its number.
type row struct {
	clusters.Observation
	index int
}

func fit(operation string, input wire.Input) (wire.Object, error) {
	if !input.Has("n_clusters") {
		return nil, wire.Unsupported("it has no default number of clusters")
	}
	var rows clusters.Observations
	for i, values := range input.Table("X") {
		rows = append(rows, row{clusters.Coordinates(values), i})
	}
	found, err := kmeans.New().Partition(rows, input.Integer("n_clusters"))
	if err != nil {
		return nil, err
	}
	centers, labels := [][]float64{}, make([]int, len(rows))
	for label, cluster := range found {
		centers = append(centers, cluster.Center)
		for _, member := range cluster.Observations {
			labels[member.(row).index] = label
		}
	}
	output := wire.Object{"centers": centers, "labels": labels}
	if input.Has("predict") {
		predicted := []int{}
		for _, values := range input.Table("predict") {
			predicted = append(predicted, found.Nearest(clusters.Coordinates(values)))
		}
		output["predicted"] = predicted
	}
	return output, nil
}

func main() {
	operations := wire.Object{"kmeans": []string{"n_clusters", "predict"}}
	wire.Serve(wire.Object{"name": "muesli/kmeans", "version": "0.3.1", "operations": operations}, fit)
}
