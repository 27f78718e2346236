x <- rbind(c(1e7, 1e7), c(2e7, 2e7))
cat("modes:", t(ks::kms(x, H = diag(1e5^2, 2))$mode), "\n")
