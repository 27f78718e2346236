// Sums, means and distances. Every sum is taken in row order (MS-DETERMINISM, KM-RESTARTS).

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function mean(rows) {
  const totals = rows[0].map(() => 0);
  for (const row of rows) for (let j = 0; j < row.length; j++) totals[j] += row[j];
  return totals.map((total) => total / rows.length);
}

// MS-RANGE, KM-RANGE: differences first, so an offset costs no digits.
export function squaredDistance(a, b) {
  let total = 0;
  for (let j = 0; j < a.length; j++) total += (a[j] - b[j]) * (a[j] - b[j]);
  return total;
}

export const distance = (a, b) => Math.sqrt(squaredDistance(a, b));

// The place of the least value, and the first such place on a tie.
export const indexOfLeast = (values) =>
  values.reduce((best, value, i) => (value < values[best] ? i : best), 0);

// MS-LABEL, KM-ASSIGN
export const nearest = (row, centers) =>
  indexOfLeast(centers.map((center) => squaredDistance(row, center)));
