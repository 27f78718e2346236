import skmeans from "skmeans";

// k-means++ all but always starts a centre at 1000, and then one pass leaves it alone there.
let alone = 0;
for (let run = 0; run < 10000; run++) {
  const { centroids } = skmeans([[0], [1], [2], [1000]], 2, "kmpp", 1);
  alone += centroids.some(([x]) => x === 1000);
}
console.log(`1000 is a centre in about ${5 * Math.round(alone / 500)}% of the runs`);
