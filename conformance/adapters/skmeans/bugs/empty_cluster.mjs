import skmeans from "skmeans";

console.log(skmeans([[100], [101], [102]], 2, [[101], [500]]).centroids);
