ks::kms(rbind(c(0, 0), c(1, 1), c(10, 10)), H = diag(2), max.iter = 1)
