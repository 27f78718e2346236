// The bandwidth estimate: docs/spec/bandwidth.md.

import { checkData, checkParameters, checkRange, isCount, isSeed } from "./checks.mjs";
import { distance, sum } from "./geometry.mjs";
import { SplitMix64 } from "./random.mjs";

export function estimateBandwidth(
  X,
  { profile, quantile = 0.3, n_samples, random_state = 0 } = {},
) {
  checkParameters({
    quantile: profile === "sklearn" ? quantile >= 0 && quantile <= 1 : quantile > 0 && quantile < 1,
    n_samples: n_samples === undefined || isCount(n_samples),
    random_state: isSeed(random_state),
  });
  checkData(X);
  checkRange(X);

  // BW-SAMPLE
  const rows = n_samples < X.length ? new SplitMix64(random_state).subset(X, n_samples) : X;
  // BW-K
  const k = Math.max(1, Math.floor(rows.length * quantile));
  // BW-ESTIMATE. A typed array sorts as numbers, where a plain one would sort as text.
  const kthDistance = (a) => new Float64Array(rows.map((b) => distance(a, b))).sort()[k - 1];
  return sum(rows.map(kthDistance)) / rows.length;
}
