package main

import (
	"fmt"
	"wire"
)

func fit(operation string, input wire.Input) (wire.Object, error) {
	rows, labels, err := input.Table("X"), []int{0}, error(nil)
	switch operation {
	case "kmeans":
		rows, labels, err = standInKMeans(rows, input.Integer("n_clusters"))
	case "mean_shift":
		rows, labels, err = standInMeanShift(rows, input.Number("bandwidth"))
	case "kernel_mean_shift":
		rows, labels, err = standInKernelMeanShift(rows, input.Number("bandwidth"))
	case "crash":
		rows[9][9] = 0
	default:
		fmt.Println("noise")
	}
	return wire.Object{"centers": rows, "labels": labels}, err
}

func main() {
	h := []string{"bandwidth"}
	operations := wire.Object{"kmeans": []string{"n_clusters"}, "mean_shift": h, "kernel_mean_shift": h}
	wire.Serve(wire.Object{"name": "trial", "version": "0", "operations": operations}, fit)
}
