package main

import (
	"fmt"

	"github.com/muesli/clusters"
	"github.com/muesli/kmeans"
)

func main() {
	rows := clusters.Observations{clusters.Coordinates{0.75}, clusters.Coordinates{1}}
	for k := 1; k <= 2; k++ {
		seen := false
		for run := 0; run < 1000; run++ {
			found, _ := kmeans.New().Partition(rows, k)
			for _, cluster := range found {
				seen = seen || cluster.Center[0] == 0.875
			}
		}
		fmt.Printf("With k = %d, some run has the centre 0.875: %t\n", k, seen)
	}
}
