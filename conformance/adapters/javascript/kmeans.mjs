// k-means: docs/spec/kmeans.md.

import { randomBytes } from "node:crypto";
import * as checks from "./checks.mjs";
import { indexOfLeast, mean, nearest, squaredDistance, sum } from "./geometry.mjs";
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

  fit(X) {
    const p = this.parameters;
    checks.checkData(X);
    if (X.length < p.n_clusters)
      throw new checks.Refusal("invalid_input", "fewer rows than clusters");
    checks.checkColumns(p.init ?? [], X[0].length);
    checks.checkRange(X.concat(p.init ?? []));

    const starts = p.init ? [p.init] : randomStarts(X, p); // KM-INIT
    const runs = starts.map((centers) => run(X, centers, p));
    this.result = runs[indexOfLeast(runs.map(({ inertia }) => inertia))]; // KM-RESTARTS
    return this;
  }

  fitPredict(X) {
    return this.fit(X).result.labels;
  }

  // KM-PREDICT
  predict(X) {
    checks.checkNewRows(this, X);
    return assign(X, this.result.centers);
  }
}

// KM-STREAMS
function randomStarts(X, p) {
  const seed = p.random_state ?? nextSeed();
  return Array.from({ length: p.n_init }, (_, r) => plusPlus(X, SplitMix64.forRestart(seed, r), p));
}

// KM-SEEDING
function plusPlus(X, generator, { profile, n_clusters }) {
  const draws = profile === "sklearn" ? 2 + Math.floor(Math.log(n_clusters)) : 1;
  const centers = [X[generator.below(X.length)]];
  let weights = X.map((row) => squaredDistance(row, centers[0]));
  while (centers.length < n_clusters) {
    const drawn = Array.from({ length: draws }, () => X[draw(weights, generator)]);
    const weightsAfter = drawn.map((center) =>
      X.map((row, i) => Math.min(weights[i], squaredDistance(row, center))),
    );
    const best = indexOfLeast(weightsAfter.map(sum));
    centers.push(drawn[best]);
    weights = weightsAfter[best];
  }
  return centers;
}

// KM-DRAW
function draw(weights, generator) {
  const total = sum(weights);
  if (total === 0) return generator.below(weights.length);
  const target = generator.uniform() * total;
  let partial = 0;
  return weights.findIndex((weight) => (partial += weight) > target);
}

const assign = (X, centers) => X.map((row) => nearest(row, centers)); // KM-ASSIGN

function run(X, centers, { profile, max_iter, tol }) {
  const middle = mean(X);
  const variance = sum(X.map((row) => squaredDistance(row, middle))) / (X.length * middle.length);
  const tolerance = tol * variance; // KM-TOL

  let labels = [];
  let n_iter = 0; // KM-ITERATIONS
  let stopped = false;
  // KM-LIMIT
  while (!stopped && n_iter < max_iter) {
    n_iter++;
    const before = labels;
    labels = assign(X, centers);
    const moved = update(X, labels, centers, profile);
    // KM-STOP
    const shift = sum(moved.map((center, c) => squaredDistance(center, centers[c])));
    const unchanged = labels.every((label, i) => label === before[i]);
    stopped = shift <= tolerance || (profile === "sklearn" && unchanged);
    if (!(stopped && profile === "rustyml")) centers = moved; // KM-FINISH
  }

  labels = assign(X, centers); // KM-FINISH
  const inertia = sum(X.map((row, i) => squaredDistance(row, centers[labels[i]]))); // KM-INERTIA
  return { centers, labels, inertia, n_iter };
}

function update(X, labels, centers, profile) {
  // Each cluster is a list of row numbers.
  const clusters = centers.map(() => []);
  labels.forEach((label, i) => clusters[label].push(i));

  // KM-EMPTY. The sort is stable, so ties stay in row order.
  const empty = clusters.filter((cluster) => cluster.length === 0);
  const far = X.map((row, i) => squaredDistance(row, centers[labels[i]]));
  if (empty.length > 0 && (profile !== "sklearn" || sum(far) > 0)) {
    const farthest = [...X.keys()].sort((a, b) => far[b] - far[a]);
    empty.forEach((cluster, place) => {
      const taken = farthest[profile === "rustyml" ? 0 : place];
      cluster.push(taken);
      const old = clusters[labels[taken]];
      if (profile === "sklearn") old.splice(old.indexOf(taken), 1);
    });
  }

  // KM-UPDATE. Only in sklearn can a cluster still be empty.
  const largest = clusters[indexOfLeast(clusters.map((cluster) => -cluster.length))];
  return clusters.map((cluster) => mean((cluster.length > 0 ? cluster : largest).map((i) => X[i])));
}
