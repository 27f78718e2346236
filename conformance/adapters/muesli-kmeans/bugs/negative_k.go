package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	_, err := kmeans.New().Partition(clusters.Observations{clusters.Coordinates{0.5}}, -1)
	fmt.Println(err)
}
