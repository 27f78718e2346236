// Flat mean shift: docs/spec/flat.md.

import { estimateBandwidth } from "./bandwidth.mjs";
import * as checks from "./checks.mjs";
import { distance, mean, nearest } from "./geometry.mjs";

const DEFAULTS = {
  profile: "standard",
  max_iter: 300,
  bin_seeding: false,
  min_bin_freq: 1,
  cluster_all: true,
};

export class MeanShift {
  constructor(parameters = {}) {
    const p = (this.parameters = { ...DEFAULTS, ...parameters });
    checks.checkParameters({
      bandwidth: p.bandwidth === undefined || checks.isPositive(p.bandwidth),
      max_iter: checks.isCount(p.max_iter, p.profile === "sklearn" ? 0 : 1),
      tol: p.tol === undefined || checks.isPositive(p.tol),
      bin_seeding: typeof p.bin_seeding === "boolean",
      min_bin_freq: checks.isCount(p.min_bin_freq),
      cluster_all: typeof p.cluster_all === "boolean",
      seeds: p.seeds === undefined || checks.isFiniteTable(p.seeds),
    });
  }

  fit(X) {
    const p = this.parameters;
    checks.checkData(X);
    checks.checkColumns(p.seeds ?? [], X[0].length);
    checks.checkRange(X.concat(p.seeds ?? []));

    const h = p.bandwidth ?? estimateBandwidth(X); // MS-AUTO
    if (h === 0 && p.profile !== "sklearn") {
      throw new checks.Refusal("invalid_input", "the estimated bandwidth is 0");
    }
    if (h > 0) checks.checkMagnitude(h);

    const seeds = p.seeds ?? (p.bin_seeding && h > 0 ? binSeeds(X, h, p) : X); // MS-SEEDS
    const modes = seeds.map((seed) => climb(seed, X, h, p)).filter((mode) => mode.moves > 0);
    // MS-NO-MODE
    if (modes.length === 0) throw new checks.Refusal("invalid_input", "no seed yields a mode");

    const centers = suppress(rank(modes, p), h);
    const labels = label(X, centers, h, p.cluster_all);
    const counts = centers.map((_, c) => labels.filter((own) => own === c).length); // MS-COUNTS
    const moves = modes.reduce((most, mode) => Math.max(most, mode.moves), 0);
    const n_iter = p.profile === "sklearn" ? moves - 1 : moves; // MS-ITERATIONS
    this.result = { centers, labels, counts, n_iter, bandwidth: h };
    return this;
  }

  fitPredict(X) {
    return this.fit(X).result.labels;
  }

  // MS-PREDICT
  predict(X) {
    checks.checkNewRows(this, X);
    const { cluster_all, profile } = this.parameters;
    const { centers, bandwidth } = this.result;
    return label(X, centers, bandwidth, cluster_all || profile === "sklearn");
  }
}

// Math.round sends every half upwards.
function roundHalfEven(x) {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

// MS-BINS, MS-BIN-FREQ
function binSeeds(X, h, { profile, min_bin_freq }) {
  const sklearn = profile === "sklearn";
  const least = X.reduce((low, row) => low.map((x, j) => Math.min(x, row[j])));
  const cells = new Map(); // Keeps the order in which the cells first appear.
  for (const row of X) {
    const index = row.map((x, j) =>
      sklearn ? roundHalfEven(x / h) : Math.floor((x - least[j]) / h),
    );
    const key = index.join();
    if (!cells.has(key)) cells.set(key, { seed: sklearn ? index.map((i) => i * h) : row, size: 0 });
    cells.get(key).size++;
  }
  const seeds = [...cells.values()]
    .filter(({ size }) => size >= min_bin_freq)
    .map(({ seed }) => seed);
  return sklearn && seeds.length === X.length ? X : seeds;
}

function climb(seed, X, h, { profile, max_iter, tol }) {
  const tolerance = tol ?? (profile === "rustyml" ? 1e-3 : 1e-3 * h); // MS-TOL
  const limit = profile === "sklearn" ? max_iter + 1 : max_iter; // MS-LIMIT
  let mode = { position: seed, intensity: 0, moves: 0 };
  while (mode.moves < limit) {
    const from = mode.position;
    const window = X.filter((row) => distance(row, from) <= h); // MS-WINDOW
    if (window.length === 0) break; // MS-EMPTY
    // MS-MOVE, MS-INTENSITY
    mode = { position: mean(window), intensity: window.length, moves: mode.moves + 1 };
    const length = distance(from, mode.position);
    if (profile === "sklearn" ? length <= tolerance : length < tolerance) break; // MS-STOP
  }
  return mode;
}

// MS-RANK
function rank(modes, { profile }) {
  // MS-EQUAL-MODES: a map keeps the last value that a key was given.
  if (profile === "sklearn") {
    modes = [...new Map(modes.map((mode) => [mode.position.join(), mode])).values()];
  }
  const byColumns = (a, b) => a.map((x, j) => b[j] - x).find((gap) => gap !== 0) ?? 0;
  return modes.toSorted((a, b) => b.intensity - a.intensity || byColumns(a.position, b.position));
}

// MS-SUPPRESS
function suppress(ranking, h) {
  const kept = [];
  for (const { position } of ranking) {
    if (kept.every((center) => distance(position, center) > h)) kept.push(position);
  }
  return kept;
}

// MS-LABEL, MS-NOISE
function label(X, centers, h, clusterAll) {
  return X.map((row) => {
    const c = nearest(row, centers);
    return clusterAll || distance(row, centers[c]) <= h ? c : -1;
  });
}
