kmeans(c(0, 1, 5), 3)
