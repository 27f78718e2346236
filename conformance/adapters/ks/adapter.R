# Answers meanshift-spec's protocol with the ks package's kms.
source("../../meanshift_conformance/templates/r/wire.R")

fit <- function(input, operation) {
  h <- input$bandwidth
  if (is.null(h)) wire$unsupported("the bandwidth that it chooses is a full matrix")
  if (!ncol(input$X) %in% 2:6) wire$unsupported("it is documented for 2 to 6 columns")
  # In `input` a list of one looks like a number. The wire's `request` still tells them apart.
  if (!is.list(dynGet("request")$input$bandwidth)) h <- rep(h, ncol(input$X))
  # H holds squared bandwidths. A negative one keeps its sign, for the library to refuse.
  given <- list(x = input$X, H = diag(h * abs(h), length(h)), max.iter = input$max_iter)
  found <- do.call(ks::kms, Filter(Negate(is.null), given))
  list(centers = found$mode, labels = found$label - 1, end_points = found$end.points)
}

hello <- list(
  name = "ks",
  version = getNamespaceVersion("ks"),
  operations = list(kernel_mean_shift = c("bandwidth", "max_iter"))
)
wire$serve(hello, fit, refusals = c("in foreign function call", "the leading minor"))
