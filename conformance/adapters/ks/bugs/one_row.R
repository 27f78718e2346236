ks::kms(rbind(c(1, 2)), H = diag(2))
