# Reads Sightline's tables with the types that codebook.csv gives them: true and false become TRUE and FALSE, and ids
# such as 001 stay text. It needs no package.
#
#   source("tables/tables.R")
#   trials[trials$analysed == TRUE, ]
#   gaze <- read_table("gaze")
#
# Sightline writes this file again with every export, so keep your own code in another.

tables_folder <- local({
  sourced <- unlist(lapply(rev(sys.frames()), function(frame) frame$ofile))
  started <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
  places <- c(dirname(as.character(c(sourced, started))), ".")
  found <- places[file.exists(file.path(places, "codebook.csv"))]
  if (length(found) == 0) stop("codebook.csv is not here. Keep this script beside the tables, or setwd() to them.")
  normalizePath(found[1])
})

read_table <- function(name) {
  read <- function(file) {
    utils::read.csv(file.path(tables_folder, file),
      colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8"
    )
  }
  # Text that a spreadsheet would take for a formula is written with an apostrophe before it.
  text <- function(cells) sub("^'(\\s*[-=+@])", "\\1", cells)
  file <- paste0(sub("[.]csv$", "", name), ".csv")
  codebook <- read("codebook.csv")
  codebook <- codebook[codebook$table == file, ]
  table <- read(file)
  types <- codebook$type[match(names(table), codebook$column)]
  table[] <- Map(function(cells, type) {
    switch(if (is.na(type)) "text" else type,
      boolean = cells == "true",
      integer = ,
      number = as.numeric(cells),
      text(cells)
    )
  }, table, types)
  names(table) <- text(names(table))
  table
}

trials <- read_table("trials")
participants <- read_table("participants")
responses <- read_table("responses")
