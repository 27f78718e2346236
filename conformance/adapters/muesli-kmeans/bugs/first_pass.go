package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	rows := clusters.Observations{clusters.Coordinates{0}}
	for i := 0; i < 150; i++ {
		rows = append(rows, clusters.Coordinates{0.25}, clusters.Coordinates{1})
	}
	joined := false
	for run := 0; run < 1000; run++ {
		found, _ := kmeans.New().Partition(rows, 2)
		joined = joined || found[0].Center[0] == 0.625
	}
	fmt.Println("Some run has the rows at 0.25 and 1 in one cluster:", joined)
}
