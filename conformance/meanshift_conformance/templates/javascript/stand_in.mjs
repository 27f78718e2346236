// This is not your library. It lets the adapter run until yours is called. Delete it then.

export const NAME = "stand-in (not your library)";

/** Lloyd's method. Each seed is the row that is farthest from the earlier ones. */
export function kmeans(X, k) {
  check(X);
  if (k < 1 || k > X.length) throw new Error("k must be from 1 to the number of rows");
  let centers = [X[0]];
  let gaps = X.map(() => Infinity);
  while (centers.length < k) {
    gaps = X.map((row, i) => Math.min(gaps[i], distance(row, centers.at(-1))));
    centers.push(X[least(gaps.map((gap) => -gap))]);
  }
  let labels = [];
  for (let pass = 0; pass < 300; pass++) {
    const nearest = X.map((row) => least(centers.map((center) => distance(row, center))));
    if (nearest.every((label, i) => label === labels[i])) break;
    labels = nearest;
    centers = centers.map((center, c) => mean(X, labels.map((label) => +(label === c)), center));
  }
  return { centers, labels };
}

export const meanShift = (X, h) => climbAll(X, h, (u) => +(u <= 1));
export const kernelMeanShift = (X, h) => climbAll(X, h, (u) => Math.exp((-u * u) / 2));

/** Every row climbs, and joins the first mode that is within half a bandwidth of its own. */
function climbAll(X, h, weight) {
  check(X);
  if (!(h > 0 && Number.isFinite(h))) throw new Error("the bandwidth must be positive and finite");
  const centers = [];
  const labels = X.map((position) => {
    for (let move = 0; move < 300; move++) {
      const before = position;
      position = mean(X, X.map((row) => weight(distance(row, before) / h)), before);
      if (distance(position, before) <= h / 1000) break;
    }
    const known = centers.findIndex((center) => distance(center, position) <= h / 2);
    return known < 0 ? centers.push(position) - 1 : known;
  });
  return { centers, labels };
}

function check(X) {
  const isWhole = (row) => row.length === X[0].length && row.every(Number.isFinite);
  if (!X[0]?.length || !X.every(isWhole)) throw new Error("X must be a table of finite numbers");
}

function mean(X, weights, otherwise) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return otherwise;
  return X[0].map((_, j) => X.reduce((sum, row, i) => sum + weights[i] * row[j], 0) / total);
}

const distance = (a, b) => Math.sqrt(a.reduce((sum, x, j) => sum + (x - b[j]) ** 2, 0));
const least = (values) => values.reduce((best, value, i) => (value < values[best] ? i : best), 0);
