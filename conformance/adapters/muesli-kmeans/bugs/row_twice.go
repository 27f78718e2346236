package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	row := clusters.Coordinates{0.5}
	found, _ := kmeans.New().Partition(clusters.Observations{row, row, row}, 2)
	fmt.Println("Rows in the two clusters:", len(found[0].Observations)+len(found[1].Observations))
}
