// The adapter: docs/reference/protocol.md. The other files are the library under test.
//
//     meanshift-spec check -- node main.mjs

import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { estimateBandwidth } from "./bandwidth.mjs";
import { Refusal } from "./checks.mjs";
import { KMeans, clearGlobalSeed, setGlobalSeed } from "./kmeans.mjs";
import { MeanShift } from "./meanshift.mjs";
import { load, save } from "./saving.mjs";

const FIT_KEYS = ["predict", "dtype", "fit_first", "fit_predict", "reload", "skip_fit"];

const OPERATIONS = {
  mean_shift: {
    keys: [
      ...FIT_KEYS,
      ...["bandwidth", "max_iter", "tol", "bin_seeding", "min_bin_freq", "cluster_all", "seeds"],
    ],
    run: (input) => fit(MeanShift, input),
  },
  estimate_bandwidth: {
    keys: ["dtype", "quantile", "n_samples", "random_state", "stream"],
    run: ({ X, dtype, ...rest }) => ({ bandwidth: estimateBandwidth(typed(X, dtype), rest) }),
  },
  kmeans: {
    keys: [
      ...FIT_KEYS,
      ...["n_clusters", "max_iter", "tol", "n_init", "init", "random_state", "stream", "global_seed"],
    ],
    run({ global_seed, ...input }) {
      try {
        if (global_seed !== undefined) setGlobalSeed(global_seed);
        return fit(KMeans, input);
      } finally {
        clearGlobalSeed();
      }
    },
  },
};

// Every JavaScript number is a float64, so only float32 can change a value.
const typed = (rows, dtype) => (dtype === "float32" ? rows.map((row) => row.map(Math.fround)) : rows);

// The library has no fit_predict of its own: the labels of a fit are in its result.
function fit(Model, { X, predict, dtype, fit_first, fit_predict, reload, skip_fit, ...parameters }) {
  let model = new Model(parameters);
  try {
    if (fit_first) model.fit(fit_first).predict(fit_first);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  if (!skip_fit) model.fit(typed(X, dtype));
  if (reload) model = load(Model, save(model));
  return { ...model.result, predicted: predict && model.predict(typed(predict, dtype)) };
}

let profile = "standard";

function hello(request) {
  if (["rustyml", "sklearn"].includes(request.profile)) profile = request.profile;
  const operations = Object.fromEntries(Object.entries(OPERATIONS).map(([op, { keys }]) => [op, keys]));
  return { protocol: 1, spec: "1.0", name: "javascript", version: "1.0", profile, operations };
}

function answer({ op, input }) {
  const original = structuredClone(input);
  try {
    const output = OPERATIONS[op].run({ ...input, profile });
    return { output: { ...output, input_unchanged: isDeepStrictEqual(input, original) } };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.kind, message: error.message };
    return { error: "internal", message: error.stack };
  }
}

// Non-finite numbers travel as strings. JSON.stringify would write them as null.
const decode = (_, value) => (["NaN", "Infinity", "-Infinity"].includes(value) ? Number(value) : value);
const encode = (_, value) => (typeof value === "number" && !Number.isFinite(value) ? `${value}` : value);

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line, decode);
  const reply = request.op === "hello" ? hello(request) : answer(request);
  console.log(JSON.stringify({ id: request.id, ...reply }, encode));
}
