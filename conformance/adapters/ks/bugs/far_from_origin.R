ks::kms(rbind(c(0, 0), c(1, 0)) + 1e12, H = diag(2))
