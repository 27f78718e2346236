import { number, serve } from "./wire.mjs";
import * as standIn from "./stand_in.mjs";

const OPERATIONS = {
  kmeans: (input) => standIn.kmeans(input.X, number(input, "n_clusters")),
  mean_shift: (input) => standIn.meanShift(input.X, number(input, "bandwidth")),
  kernel_mean_shift: (input) => standIn.kernelMeanShift(input.X, number(input, "bandwidth")),
  crash: (input) => input.X[9][9],
  async echo(input) {
    console.log("noise");
    return { centers: input.X.map((row) => Float64Array.from(row)), labels: Int32Array.of(0) };
  },
};
const h = ["bandwidth"];
const operations = { kmeans: ["n_clusters"], mean_shift: h, kernel_mean_shift: h };
await serve({ name: "trial", version: "0", operations }, (input, name) => OPERATIONS[name](input));
