// k-means: docs/spec/kmeans.md.

import { randomBytes } from "node:crypto";
import * as checks from "./checks.mjs";
import { indexOfLeast, nearest, squaredDistance, sum } from "./geometry.mjs";
import { SplitMix64 } from "./random.mjs";

const DEFAULTS = { profile: "standard", n_clusters: 8, max_iter: 300, tol: 1e-4, n_init: 10 };

// KM-GLOBAL-SEED
let globalGenerator;
const nextSeed = () => globalGenerator?.word() ?? randomBytes(8).readBigUInt64LE();

export function setGlobalSeed(seed) {
  checks.checkParameters({ seed: checks.isSeed(seed) });
  globalGenerator = new SplitMix64(seed);
}

export function clearGlobalSeed() {
  globalGenerator = undefined;
}

export class KMeans {
  constructor(parameters = {}) {
    const p = (this.parameters = { ...DEFAULTS, ...parameters });
    checks.checkParameters({
      n_clusters: checks.isCount(p.n_clusters),
      max_iter: checks.isCount(p.max_iter),
      tol: checks.isPositive(p.tol) || (p.profile === "sklearn" && p.tol === 0),
      n_init: checks.isCount(p.n_init),
      init:
        p.init === undefined || (p.init.length === p.n_clusters && checks.isFiniteTable(p.init)),
      random_state: p.random_state === undefined || checks.isSeed(p.random_state),
    });
  }

  fit(X, masses = X.map(() => 1)) {
    const p = this.parameters;
    checks.checkData(X);
    if (X.length < p.n_clusters)
      throw new checks.Refusal("invalid_input", "fewer rows than clusters");
    checks.checkColumns(p.init ?? [], X[0].length);
    checks.checkRange(X.concat(p.init ?? []));
    checkMasses(X, masses, p);

    // KM-WEIGHTS: but for sklearn, a row that is repeated 0 times is not there.
    const isUsed = (_, i) => masses[i] > 0 || p.profile === "sklearn";
    const data = { rows: X.filter(isUsed), masses: masses.filter(isUsed) };
    const starts = p.init ? [p.init] : randomStarts(data, p); // KM-INIT
    const runs = starts.map((centers) => run(data, centers, p));
    const best = runs[indexOfLeast(runs.map(({ inertia }) => inertia))]; // KM-RESTARTS
    this.result = { ...best, labels: assign(X, best.centers) }; // KM-FINISH
    return this;
  }

  fitPredict(X, masses) {
    return this.fit(X, masses).result.labels;
  }

  // KM-PREDICT
  predict(X) {
    checks.checkNewRows(this, X);
    return assign(X, this.result.centers);
  }
}

// KM-WEIGHTS. A row's mass is its sample weight.
function checkMasses(X, masses, { profile, n_clusters }) {
  if (masses.length !== X.length)
    throw new checks.Refusal("dimension_mismatch", "each row needs one sample weight");
  if (!masses.every(Number.isFinite))
    throw new checks.Refusal("non_finite", "a sample weight is NaN or an infinity");
  const positive = masses.filter((mass) => mass > 0);
  if (masses.some((mass) => mass < 0) || positive.length < (profile === "sklearn" ? 1 : n_clusters))
    throw new checks.Refusal("invalid_input", "a sample weight is negative, or too many are 0");
  if (positive.some((mass) => mass < 1e-15 || mass > 1e15))
    throw new checks.Refusal("invalid_input", "a sample weight is too far from 1");
}

// KM-STREAMS
function randomStarts(data, p) {
  const seed = p.random_state ?? nextSeed();
  const start = (_, r) => plusPlus(data, SplitMix64.forRestart(seed, r), p);
  return Array.from({ length: p.n_init }, start);
}

// KM-SEEDING
function plusPlus({ rows, masses }, generator, { profile, n_clusters }) {
  const draws = profile === "sklearn" ? 2 + Math.floor(Math.log(n_clusters)) : 1;
  const weightsFrom = (center) => rows.map((row, i) => masses[i] * squaredDistance(row, center));
  const centers = [rows[draw(masses, generator)]];
  let weights = weightsFrom(centers[0]);
  while (centers.length < n_clusters) {
    const odds = sum(weights) > 0 ? weights : masses;
    const drawn = Array.from({ length: draws }, () => rows[draw(odds, generator)]);
    const weightsAfter = drawn.map((center) =>
      weightsFrom(center).map((weight, i) => Math.min(weights[i], weight)),
    );
    const best = indexOfLeast(weightsAfter.map(sum));
    centers.push(drawn[best]);
    weights = weightsAfter[best];
  }
  return centers;
}

// KM-DRAW. With masses of 1, this is below(n).
function draw(weights, generator) {
  const target = generator.uniform() * sum(weights);
  let partial = 0;
  return weights.findIndex((weight) => (partial += weight) > target);
}

const assign = (X, centers) => X.map((row) => nearest(row, centers)); // KM-ASSIGN

// KM-UPDATE, of the rows with these numbers. The mean of equal values must not round off them.
function mean({ rows, masses }, members) {
  const total = sum(members.map((i) => masses[i]));
  return rows[members[0]].map((first, j) =>
    members.every((i) => rows[i][j] === first)
      ? first
      : sum(members.map((i) => masses[i] * rows[i][j])) / total,
  );
}

// KM-TOL
function variance({ rows, masses }) {
  const middle = mean({ rows, masses }, [...rows.keys()]);
  const squares = rows.map((row, i) => masses[i] * squaredDistance(row, middle));
  return sum(squares) / (sum(masses) * middle.length);
}

function run(data, centers, { profile, max_iter, tol }) {
  const { rows, masses } = data;
  const counted = profile === "sklearn" ? rows.map(() => 1) : masses;
  const tolerance = tol * variance({ rows, masses: counted });

  let labels = [];
  let n_iter = 0; // KM-ITERATIONS
  let stopped = false;
  // KM-LIMIT
  while (!stopped && n_iter < max_iter) {
    n_iter++;
    const before = labels;
    labels = assign(rows, centers);
    const moved = update(data, labels, centers, profile);
    // KM-STOP
    const shift = sum(moved.map((center, c) => squaredDistance(center, centers[c])));
    const unchanged = labels.every((label, i) => label === before[i]);
    stopped = shift <= tolerance || (profile === "sklearn" && unchanged);
    if (!(stopped && profile === "rustyml")) centers = moved; // KM-FINISH
  }

  // KM-INERTIA
  const squares = rows.map((row) => squaredDistance(row, centers[nearest(row, centers)]));
  return { centers, inertia: sum(squares.map((square, i) => masses[i] * square)), n_iter };
}

function update(data, labels, centers, profile) {
  const { rows, masses } = data;
  // Each cluster is a list of the numbers of its rows that have a mass.
  let clusters = centers.map(() => []);
  labels.forEach((label, i) => masses[i] > 0 && clusters[label].push(i));

  // KM-EMPTY. The sort is stable, so ties stay in row order.
  const empty = [...clusters.keys()].filter((c) => clusters[c].length === 0);
  const far = rows.map((row, i) => squaredDistance(row, centers[labels[i]]));
  if (empty.length > 0 && (profile !== "sklearn" || sum(far) > 0)) {
    const times = (i) => (profile === "sklearn" ? 1 : Math.min(Math.ceil(masses[i]), empty.length));
    const farthest = [...rows.keys()]
      .sort((a, b) => far[b] - far[a])
      .flatMap((i) => Array(times(i)).fill(i));
    empty.forEach((c, place) => {
      const taken = farthest[profile === "rustyml" ? 0 : place];
      if (profile === "sklearn") clusters = clusters.map((own) => own.filter((i) => i !== taken));
      if (masses[taken] > 0) clusters[c] = [taken];
    });
  }

  // KM-UPDATE. Only in sklearn can a cluster still be empty.
  const heaviest = clusters[indexOfLeast(clusters.map((own) => -sum(own.map((i) => masses[i]))))];
  return clusters.map((own) => mean(data, own.length > 0 ? own : heaviest));
}
