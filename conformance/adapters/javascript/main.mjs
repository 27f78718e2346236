// The adapter: docs/reference/protocol.md. The other files are the library under test.
//
//     meanshift-spec check -- node main.mjs

import { isDeepStrictEqual } from "node:util";
import { serve } from "../../meanshift_conformance/templates/javascript/wire.mjs";
import { estimateBandwidth } from "./bandwidth.mjs";
import { Refusal } from "./checks.mjs";
import { KMeans, clearGlobalSeed, setGlobalSeed } from "./kmeans.mjs";
import { MeanShift } from "./meanshift.mjs";
import { load, save } from "./saving.mjs";

// For each operation, the optional keys that it takes.
const FIT = "predict dtype fit_first fit_predict reload skip_fit";
const KEYS = {
  mean_shift: `${FIT} bandwidth max_iter tol bin_seeding min_bin_freq cluster_all seeds`.split(" "),
  estimate_bandwidth: "dtype quantile n_samples random_state stream".split(" "),
  kmeans: [
    ...`${FIT} n_clusters max_iter tol n_init init`.split(" "),
    ..."random_state stream global_seed sample_weight".split(" "),
  ],
};

const OPERATIONS = {
  mean_shift: (input) => fit(MeanShift, input),
  estimate_bandwidth({ X, dtype, ...parameters }) {
    return { bandwidth: estimateBandwidth(typed(X, dtype), parameters) };
  },
  kmeans({ global_seed, ...input }) {
    try {
      if (global_seed !== undefined) setGlobalSeed(global_seed);
      return fit(KMeans, input);
    } finally {
      clearGlobalSeed();
    }
  },
};

// Every JavaScript number is a float64, so only float32 can change a value.
const typed = (rows, dtype) =>
  dtype === "float32" ? rows.map((row) => row.map(Math.fround)) : rows;

function fit(Model, input) {
  const { X, predict, dtype, fit_first, fit_predict, reload, skip_fit, ...rest } = input;
  const { sample_weight, ...parameters } = rest;
  let model = new Model(parameters);
  try {
    if (fit_first) model.fit(fit_first).predict(fit_first);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  let labels;
  if (fit_predict) labels = model.fitPredict(typed(X, dtype), sample_weight);
  else if (!skip_fit) model.fit(typed(X, dtype), sample_weight);
  if (reload) model = load(Model, save(model));
  const predicted = predict && model.predict(typed(predict, dtype));
  return { ...model.result, labels: labels ?? model.result.labels, predicted };
}

let profile = "standard";

function hello(request) {
  if (["rustyml", "sklearn"].includes(request.profile)) profile = request.profile;
  return { name: "javascript", version: "1.0", profile, operations: KEYS };
}

function run(input, operation) {
  const original = structuredClone(input);
  const output = OPERATIONS[operation]({ ...input, profile });
  return { ...output, input_unchanged: isDeepStrictEqual(input, original) };
}

await serve(hello, run, (thrown) => thrown instanceof Refusal);
