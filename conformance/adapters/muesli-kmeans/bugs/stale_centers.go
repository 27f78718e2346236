package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	rows := clusters.Observations{clusters.Coordinates{100}, clusters.Coordinates{102}}
	one, _ := kmeans.New().Partition(rows, 1)
	fmt.Println("With k = 1, the centre is below 1:", one[0].Center[0] < 1)
	two, _ := kmeans.New().Partition(rows, 2)
	fmt.Println("With k = 2, a centre is 101:", two[0].Center[0] == 101 || two[1].Center[0] == 101)
}
