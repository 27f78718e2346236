# One far row, and then 64 rows on a grid in the unit square.
x <- rbind(c(100, 100), as.matrix(expand.grid(0:7, 0:7)) / 7)
cat("modes:", t(ks::kms(x, H = diag(2))$mode), "\n")
