# meanshift-spec's protocol, for any adapter in R. It validates nothing.

# Standard output is for replies alone, so what the library prints goes to standard error.
sink(stderr())
Sys.setenv(LANGUAGE = "en") # the `refusals` of serve() are matched in English

wire <- local({
  TABLES <- c("X", "predict", "init", "seeds", "fit_first", "at")
  LISTS <- c("labels", "predicted", "counts", "density")
  # R's own checks of the data that goes to C or Fortran, and of the rows that a start is drawn from.
  CHECKS <- c("NA/NaN/Inf in foreign function call", "cannot take a sample larger than")

  # Call this for a request that the library has no way to take.
  unsupported <- function(message) stop(errorCondition(message, class = "unsupported"))

  # One number that the library needs. A request without it is unsupported.
  number <- function(input, key) {
    if (length(input[[key]]) != 1) unsupported(paste("it needs one number as", key))
    input[[key]]
  }

  read_table <- function(rows) {
    if (length(unique(lengths(rows))) > 1) unsupported("a matrix has rows of one length")
    values <- as.numeric(unlist(lapply(unlist(rows, recursive = FALSE), read_value)))
    matrix(values, length(rows), max(0, lengths(rows)), byrow = TRUE)
  }

  read_value <- function(value) {
    if (is.character(value) && value %in% c("NaN", "Infinity", "-Infinity")) {
      as.numeric(value)
    } else if (is.integer(value)) {
      as.numeric(value) # a product of R's integers overflows to NA
    } else if (!is.list(value)) {
      value
    } else if (is.null(names(value))) {
      values <- lapply(value, read_value)
      if (any(vapply(values, is.list, NA))) values else unlist(values)
    } else {
      read <- function(key, one) if (key %in% TABLES) read_table(one) else read_value(one)
      Map(read, names(value), value)
    }
  }

  # jsonlite would round to 15 digits, and a float needs 17.
  spell <- function(x) {
    text <- sprintf("%.17g", as.numeric(x))
    text[is.na(x)] <- '"NaN"'
    text[x %in% Inf] <- '"Infinity"'
    text[x %in% -Inf] <- '"-Infinity"'
    text
  }
  bracket <- function(texts) paste0("[", paste(texts, collapse = ","), "]")

  # A vector of length one is a number, unless it is one of LISTS or is wrapped in I().
  write_value <- function(value, key = "") {
    if (is.data.frame(value)) value <- as.matrix(value)
    if (is.list(value)) {
      value <- Filter(Negate(is.null), value)
      return(Map(write_value, value, if (is.null(names(value))) "" else names(value)))
    }
    if (!is.numeric(value)) return(value)
    text <- spell(value)
    if (is.matrix(value) && !key %in% LISTS) {
      cells <- matrix(text, nrow(value))
      text <- bracket(vapply(seq_len(nrow(value)), function(i) bracket(cells[i, ]), ""))
    } else if (length(value) != 1 || key %in% LISTS || inherits(value, "AsIs")) {
      text <- bracket(text)
    }
    structure(text, class = "json")
  }

  # Most errors in R have one class, so this looks at who raised the one that is being handled.
  # A refusal is a call of stop(), or of a check such as stopifnot(), from outside base R. What R
  # raises by itself, such as "subscript out of bounds", is a crash.
  is_deliberate <- function(handler) {
    is_one_of <- function(frame, ...) any(vapply(c(...), identical, NA, sys.function(frame)))
    raiser <- handler - 1
    if (is_one_of(raiser, .handleSimpleError)) raiser <- raiser - 1
    if (!is_one_of(raiser, stop, signalCondition)) return(FALSE)
    caller <- sys.parents()[raiser]
    if (caller > 0 && is_one_of(caller, stopifnot, match.arg)) caller <- sys.parents()[caller]
    caller == 0 || !identical(topenv(sys.frame(caller)), .BaseNamespaceEnv)
  }

  answer <- function(request, run, refusals) {
    deliberate <- FALSE
    look <- function(error) deliberate <<- is_deliberate(sys.nframe())
    tryCatch(
      {
        input <- read_value(request$input)
        output <- withCallingHandlers(run(input, request$op), error = look)
        list(output = write_value(output))
      },
      unsupported = function(error) list(error = "unsupported", message = conditionMessage(error)),
      error = function(error) {
        message <- paste(conditionMessage(error), collapse = "\n")
        listed <- any(vapply(refusals, grepl, NA, message, fixed = TRUE))
        list(error = if (deliberate || listed) "refused" else "internal", message = message)
      }
    )
  }

  # Answers requests until standard input ends. `run` takes an input, whose tables are matrices,
  # and the name of its operation. `refusals` are parts of messages that count as refusals
  # whoever raised them.
  serve <- function(hello, run, refusals = CHECKS) {
    hello$operations <- lapply(hello$operations, as.list)
    hello$version <- as.character(hello$version)
    requests <- file("stdin", "r", encoding = "UTF-8")
    on.exit(close(requests))
    while (length(line <- readLines(requests, 1))) {
      request <- jsonlite::parse_json(line)
      reply <- if (request$op == "hello") {
        c(list(protocol = 1, spec = "1.2"), hello)
      } else {
        answer(request, run, refusals)
      }
      text <- jsonlite::toJSON(c(id = request$id, reply), auto_unbox = TRUE, json_verbatim = TRUE)
      while (sink.number() > 0) sink()
      writeLines(text, useBytes = TRUE)
      flush(stdout())
      sink(stderr())
    }
  }

  list(serve = serve, number = number, unsupported = unsupported)
})
