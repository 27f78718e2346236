# Answers meanshift-spec's protocol with R's stats::kmeans.
# An argument, such as Lloyd, names another algorithm than its default.
source("../../meanshift_conformance/templates/r/wire.R")

algorithm <- commandArgs(trailingOnly = TRUE)
set.seed(1) # so that fits with no seed are the same in every run

fit <- function(input, operation) {
  centers <- wire$number(input, "n_clusters")
  if (!is.null(input[["init"]])) {
    if (nrow(input$init) != centers || length(input$init) == 1) {
      wire$unsupported("one argument is either the centres or, if it is one number, their count")
    }
    centers <- input$init
  }
  if (!is.null(input$random_state)) {
    if (input$random_state > .Machine$integer.max) wire$unsupported("a seed has 31 bits")
    set.seed(input$random_state)
  }
  given <- list(iter.max = input$max_iter, nstart = input$n_init, algorithm = algorithm)
  found <- do.call(kmeans, c(list(input$X, centers), Filter(length, given)))
  list(
    centers = found$centers,
    labels = found$cluster - 1,
    inertia = found$tot.withinss,
    n_iter = found$iter
  )
}

hello <- list(
  name = paste(c("R kmeans", algorithm), collapse = ", "),
  version = getRversion(),
  operations = list(kmeans = c("n_clusters", "init", "max_iter", "n_init", "random_state"))
)
wire$serve(hello, fit)
