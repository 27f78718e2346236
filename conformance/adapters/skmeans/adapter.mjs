// Answers meanshift-spec's protocol with skmeans, seeded by its k-means++.
import skmeans from "skmeans";

import { Unsupported, serve } from "../../meanshift_conformance/templates/javascript/wire.mjs";

function fit(input) {
  if (!("n_clusters" in input)) throw new Unsupported("it has no default number of clusters");
  const result = skmeans(input.X, input.n_clusters, input.init ?? "kmpp", input.max_iter);
  return {
    centers: result.centroids,
    labels: result.idxs,
    n_iter: result.it,
    predicted: input.predict?.map((row) => result.test(row).idx),
  };
}

const operations = { kmeans: ["n_clusters", "max_iter", "init", "predict"] };
await serve({ name: "skmeans", version: "0.11.3", operations }, fit);
