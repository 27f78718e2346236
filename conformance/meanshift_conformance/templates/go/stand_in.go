// This is not your library. It lets the adapter run until yours is called. Delete it then.

package main

import (
	"errors"
	"math"
	"slices"
)

const standInName = "stand-in (not your library)"

// Lloyd's method. Each seed is the row that is farthest from the earlier ones.
func standInKMeans(rows [][]float64, k int) (centers [][]float64, labels []int, err error) {
	if err := check(rows); err != nil {
		return nil, nil, err
	}
	if k < 1 || k > len(rows) {
		return nil, nil, errors.New("k must be from 1 to the number of rows")
	}
	centers = append(centers, rows[0])
	gaps := distances(rows, rows[0])
	for len(centers) < k {
		seed := rows[slices.Index(gaps, slices.Max(gaps))]
		centers = append(centers, seed)
		for i, row := range rows {
			gaps[i] = min(gaps[i], distance(row, seed))
		}
	}
	for range 300 {
		nearest := make([]int, len(rows))
		for i, row := range rows {
			gaps := distances(centers, row)
			nearest[i] = slices.Index(gaps, slices.Min(gaps))
		}
		if slices.Equal(nearest, labels) {
			break
		}
		labels = nearest
		for c, center := range centers {
			centers[c] = mean(rows, func(i int) float64 { return oneIf(labels[i] == c) }, center)
		}
	}
	return centers, labels, nil
}

func standInMeanShift(rows [][]float64, h float64) ([][]float64, []int, error) {
	return climbAll(rows, h, func(u float64) float64 { return oneIf(u <= 1) })
}

func standInKernelMeanShift(rows [][]float64, h float64) ([][]float64, []int, error) {
	return climbAll(rows, h, func(u float64) float64 { return math.Exp(-u * u / 2) })
}

// Every row climbs, and joins the first mode that is within half a bandwidth of its own.
func climbAll(rows [][]float64, h float64, weight func(float64) float64) ([][]float64, []int, error) {
	if err := check(rows); err != nil {
		return nil, nil, err
	}
	if h <= 0 || notFinite(h) {
		return nil, nil, errors.New("the bandwidth must be positive and finite")
	}
	centers, labels := [][]float64{}, []int{}
	for _, position := range rows {
		for range 300 {
			before := position
			weigh := func(i int) float64 { return weight(distance(rows[i], before) / h) }
			position = mean(rows, weigh, before)
			if distance(position, before) <= h/1000 {
				break
			}
		}
		isNear := func(center []float64) bool { return distance(center, position) <= h/2 }
		label := slices.IndexFunc(centers, isNear)
		if label < 0 {
			label, centers = len(centers), append(centers, position)
		}
		labels = append(labels, label)
	}
	return centers, labels, nil
}

func check(rows [][]float64) error {
	isBad := func(row []float64) bool {
		return len(row) == 0 || len(row) != len(rows[0]) || slices.ContainsFunc(row, notFinite)
	}
	if len(rows) == 0 || slices.ContainsFunc(rows, isBad) {
		return errors.New("X must be a table of finite numbers")
	}
	return nil
}

func mean(rows [][]float64, weigh func(int) float64, otherwise []float64) []float64 {
	sums, total := make([]float64, len(otherwise)), 0.0
	for i, row := range rows {
		weight := weigh(i)
		total += weight
		for j, x := range row {
			sums[j] += weight * x
		}
	}
	if total == 0 {
		return otherwise
	}
	for j := range sums {
		sums[j] /= total
	}
	return sums
}

func distances(rows [][]float64, point []float64) (found []float64) {
	for _, row := range rows {
		found = append(found, distance(row, point))
	}
	return found
}

func distance(a, b []float64) float64 {
	sum := 0.0
	for j := range a {
		sum += (a[j] - b[j]) * (a[j] - b[j])
	}
	return math.Sqrt(sum)
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
