package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	rows := clusters.Observations{clusters.Coordinates{100}, clusters.Coordinates{102}}
	found, _ := kmeans.New().Partition(rows, 1)
	fmt.Println("The centre of 100 and 102 is below 1:", found[0].Center[0] < 1)
}
