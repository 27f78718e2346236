# Installs those of these packages that are missing. Add your library, if it is on CRAN.
packages <- c("jsonlite")

is_missing <- function() !vapply(packages, requireNamespace, NA, quietly = TRUE)
if (any(is_missing())) install.packages(packages[is_missing()])
if (any(is_missing())) stop("could not install ", toString(packages[is_missing()]))
