# This is not your library. It lets the adapter run until yours is called. Delete it then.

stand_in <- local({
  # Lloyd's method. Each seed is the row that is farthest from the earlier ones.
  kmeans <- function(X, k) {
    check(X)
    if (k < 1 || k > nrow(X)) stop("k must be from 1 to the number of rows")
    centers <- X[rep(1, k), , drop = FALSE]
    gaps <- Inf
    for (c in seq_len(k - 1)) {
      gaps <- pmin(gaps, distance(X, centers[c, ]))
      centers[c + 1, ] <- X[which.max(gaps), ]
    }
    labels <- NULL
    for (pass in 1:300) {
      distances <- matrix(apply(centers, 1, function(center) distance(X, center)), nrow(X))
      nearest <- max.col(-distances, "first")
      if (identical(nearest, labels)) break
      labels <- nearest
      for (c in 1:k) centers[c, ] <- average(X, labels == c, centers[c, ])
    }
    list(centers = centers, labels = labels)
  }

  # Every row climbs, and joins the first mode that is within half a bandwidth of its own.
  climb_all <- function(X, h, weight) {
    check(X)
    if (!is.finite(h) || h <= 0) stop("the bandwidth must be positive and finite")
    centers <- X[0, , drop = FALSE]
    labels <- integer(nrow(X))
    for (i in seq_len(nrow(X))) {
      position <- X[i, ]
      for (move in 1:300) {
        before <- position
        position <- average(X, weight(distance(X, before) / h), before)
        if (isTRUE(distance(t(position), before) <= h / 1000)) break
      }
      labels[i] <- match(TRUE, distance(centers, position) <= h / 2, nrow(centers) + 1)
      if (labels[i] > nrow(centers)) centers <- rbind(centers, position)
    }
    list(centers = centers, labels = labels)
  }

  check <- function(X) {
    if (length(X) == 0 || !all(is.finite(X))) stop("X must be a table of finite numbers")
  }

  average <- function(X, weights, otherwise) {
    if (isTRUE(sum(weights) > 0)) colSums(X * weights) / sum(weights) else otherwise
  }

  distance <- function(X, point) sqrt(colSums((t(X) - point)^2))

  list(
    NAME = "stand-in (not your library)",
    kmeans = kmeans,
    mean_shift = function(X, h) climb_all(X, h, function(u) u <= 1),
    kernel_mean_shift = function(X, h) climb_all(X, h, function(u) exp(-u * u / 2))
  )
})
