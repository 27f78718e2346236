source("wire.R")
wire$serve(list(), function(input, operation) eval(str2lang(input$code)))
