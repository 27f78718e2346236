source("wire.R")
source("stand_in.R")

fit <- function(input, operation) {
  if (operation == "crash") return(input$X[9, 9])
  if (operation == "echo") {
    print("noise")
    return(list(centers = input$X, labels = 0L))
  }
  key <- if (operation == "kmeans") "n_clusters" else "bandwidth"
  found <- stand_in[[operation]](input$X, wire$number(input, key))
  list(centers = found$centers, labels = found$labels - 1)
}
operations <- list(kmeans = "n_clusters", mean_shift = "bandwidth", kernel_mean_shift = "bandwidth")
wire$serve(list(name = "trial", version = "0", operations = operations), fit)
