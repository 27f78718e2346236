package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	rows := clusters.Observations{clusters.Coordinates{-5}}
	for i := 0; i < 150; i++ {
		rows = append(rows, clusters.Coordinates{10}, clusters.Coordinates{1000})
	}
	joined := false
	for run := 0; run < 100; run++ {
		found, _ := kmeans.New().Partition(rows, 2)
		joined = joined || found[0].Center[0] == 505
	}
	fmt.Println("Some run has the rows at 10 and 1000 in one cluster:", joined)
}
