// Answers meanshift-spec's protocol with ml-kmeans. An absent key leaves its default in place.
import { kmeans } from "ml-kmeans";

import { Unsupported, serve } from "../../meanshift_conformance/templates/javascript/wire.mjs";

const OPTIONS = {
  max_iter: "maxIterations",
  tol: "tolerance",
  init: "initialization",
  random_state: "seed",
};

function fit(input) {
  if (!("n_clusters" in input)) throw new Unsupported("it has no default number of clusters");
  const given = Object.keys(OPTIONS).filter((key) => key in input);
  const options = Object.fromEntries(given.map((key) => [OPTIONS[key], input[key]]));
  const result = kmeans(input.X, input.n_clusters, options);
  return {
    centers: result.centroids,
    labels: result.clusters,
    n_iter: result.iterations,
    predicted: input.predict && result.nearest(input.predict),
  };
}

const operations = { kmeans: ["n_clusters", "predict", ...Object.keys(OPTIONS)] };
await serve({ name: "ml-kmeans", version: "7.0.1", operations }, fit);
