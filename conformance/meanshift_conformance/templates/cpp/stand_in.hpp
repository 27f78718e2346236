// This is not your library. It lets the adapter run until yours is called. Delete it then.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace stand_in {

constexpr const char* NAME = "stand-in (not your library)";

using Row = std::vector<double>;
using Table = std::vector<Row>;

struct Found {
  Table centers;
  std::vector<size_t> labels;
};

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline void check(const Table& rows) {
  const char* message = "X must be a table of finite numbers";
  require(!rows.empty() && !rows[0].empty(), message);
  for (const Row& row : rows) {
    require(row.size() == rows[0].size(), message);
    for (double x : row) require(std::isfinite(x), message);
  }
}

inline double distance(const Row& a, const Row& b) {
  double sum = 0;
  for (size_t j = 0; j < a.size(); j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return std::sqrt(sum);
}

template <class Weigh>
Row mean(const Table& rows, Weigh weigh, const Row& otherwise) {
  Row sums(otherwise.size());
  double total = 0;
  for (size_t i = 0; i < rows.size(); i++) {
    double weight = weigh(i);
    total += weight;
    for (size_t j = 0; j < sums.size(); j++) sums[j] += weight * rows[i][j];
  }
  if (total == 0) return otherwise;
  for (double& sum : sums) sum /= total;
  return sums;
}

// Lloyd's method. Each seed is the row that is farthest from the earlier ones.
inline Found kmeans(const Table& rows, long long k) {
  check(rows);
  require(k >= 1 && size_t(k) <= rows.size(), "k must be from 1 to the number of rows");
  Table centers;
  Row gaps(rows.size(), INFINITY);
  while (centers.size() < size_t(k)) {
    centers.push_back(rows[std::max_element(gaps.begin(), gaps.end()) - gaps.begin()]);
    for (size_t i = 0; i < rows.size(); i++) {
      gaps[i] = std::min(gaps[i], distance(rows[i], centers.back()));
    }
  }
  std::vector<size_t> labels;
  for (int pass = 0; pass < 300; pass++) {
    std::vector<size_t> nearest;
    for (const Row& row : rows) {
      auto nearer = [&](const Row& a, const Row& b) { return distance(row, a) < distance(row, b); };
      nearest.push_back(std::min_element(centers.begin(), centers.end(), nearer) - centers.begin());
    }
    if (nearest == labels) break;
    labels = nearest;
    for (size_t c = 0; c < centers.size(); c++) {
      centers[c] = mean(rows, [&](size_t i) { return labels[i] == c ? 1.0 : 0.0; }, centers[c]);
    }
  }
  return {centers, labels};
}

// Every row climbs, and joins the first mode that is within half a bandwidth of its own.
inline Found climb_all(const Table& rows, double h, double (*weight)(double)) {
  check(rows);
  require(h > 0 && std::isfinite(h), "the bandwidth must be positive and finite");
  Table centers;
  std::vector<size_t> labels;
  for (Row position : rows) {
    for (int move = 0; move < 300; move++) {
      Row before = position;
      position = mean(rows, [&](size_t i) { return weight(distance(rows[i], before) / h); }, before);
      if (distance(position, before) <= h / 1000) break;
    }
    size_t label = 0;
    while (label < centers.size() && distance(centers[label], position) > h / 2) label++;
    if (label == centers.size()) centers.push_back(position);
    labels.push_back(label);
  }
  return {centers, labels};
}

inline Found mean_shift(const Table& rows, double h) {
  return climb_all(rows, h, [](double u) { return u <= 1 ? 1.0 : 0.0; });
}

inline Found kernel_mean_shift(const Table& rows, double h) {
  return climb_all(rows, h, [](double u) { return std::exp(-u * u / 2); });
}

}  // namespace stand_in
