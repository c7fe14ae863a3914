# Writes model_reference.json: made-up data of several designs, with what R makes of it.
#
# Run it from this folder with `Rscript model_reference.R`. Each case's `expected` has the shape of Sightline's own
# model. On Debian it needs r-cran-lmertest, r-cran-emmeans, r-cran-clubsandwich and r-cran-jsonlite.

suppressMessages({
  library(lmerTest)
  library(emmeans)
  library(clubSandwich)
})
set.seed(20)
options(contrasts = c("contr.sum", "contr.poly"))
emm_options(lmer.df = "satterthwaite", cov.keep = character(0), msg.interaction = FALSE)

# A long table with a practice effect, in which each participant meets the cells in a random order, a block of
# `trials` at a time. `noise` is the SD of a trial in each cell, and `lost` how many cells have no rows.
make <- function(within, between = c(), sizes, lost = 0, person = 40, noise = 15, trials = 1, first = NULL) {
  levels <- function(counts) rev(expand.grid(rev(lapply(counts, function(count) paste0("L", seq_len(count) - 1)))))
  groups <- if (length(between)) levels(between) else data.frame(row.names = 1)
  cells <- if (length(within)) levels(within) else data.frame(row.names = 1)
  count <- nrow(cells)
  noise <- rep_len(noise, count * nrow(groups))
  people <- rep(seq_along(sizes), sizes)
  data <- do.call(rbind, lapply(seq_along(people), function(id) {
    period <- if (is.null(first)) sample(count) else if (id <= first) 1:count else count:1
    own <- data.frame(
      participant = sprintf("P%02d", id), groups[rep(people[id], count), , drop = FALSE], cells,
      cell = (people[id] - 1) * count + 1:count, period = period, dish = paste0("D", sample(max(count, 3), count) %% 3),
      age = sample(20:60, 1), base = rnorm(1, 400, person)
    )
    own[rep(1:count, each = trials), ]
  }))
  data$order <- 3 + (data$period - 1) * trials + 1:trials
  data$value <- round(with(data, base + 9 * (cell %% 3) + 40 / period + 8 * (dish == "D1") + age / 2) +
    rnorm(nrow(data), 0, noise[data$cell]), 2)
  turns <- paste(data$participant, data$cell)
  data <- data[!turns %in% sample(unique(turns), lost), ]
  if (trials > 1) data <- data[runif(nrow(data)) > 0.1, ]
  list(data = data, within = within, between = between)
}

records <- function(...) unname(split(data.frame(...), seq_len(nrow(data.frame(...)))))
rows_of <- function(...) lapply(records(...), as.list)

# Each factor's pairs on average, and then at each combination of the other factors.
all_families <- function(factors, family) {
  simple <- if (length(factors) > 1) lapply(factors, function(it) family(it, rev(setdiff(factors, it))))
  c(lapply(factors, family, by = NULL), simple)
}

with_equal_variances <- function(means, terms, factors) {
  mixed <- anyDuplicated(means$participant) > 0
  formula <- reformulate(c(terms, if (mixed) "(1 | participant)"), "value")
  if (mixed) {
    precise <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
    fit <- suppressMessages(lmer(formula, means, control = precise))
    table <- anova(fit, type = 3)
    effects <- data.frame(term = rownames(table), f = table$F, df1 = table$NumDF, df2 = table$DenDF, p = table$Pr)
  } else {
    fit <- lm(formula, means)
    table <- drop1(fit, . ~ ., test = "F")[-1, ]
    effects <- data.frame(term = rownames(table), f = table$F, df1 = table$Df, df2 = fit$df.residual, p = table$Pr)
  }
  grid <- function(...) emmeans(fit, ..., data = means)
  family <- function(factor, by) {
    tests <- pairs(grid(factor, by = by))
    found <- summary(tests, infer = TRUE, adjust = "none")
    rows_of(
      estimate = found$estimate, se = found$SE, df = found$df, p = found$p.value,
      p_holm = p.adjust(found$p.value, "holm"), low = found$lower.CL, high = found$upper.CL
    )
  }
  contrasts <- all_families(factors, family)
  cells <- summary(grid(rev(factors)))
  # The first level against the mean of the others, and whether that lies within 25 of zero.
  count <- nlevels(means[[factors[1]]])
  planned <- contrast(grid(factors[1]), list(first = c(1, rep(-1 / (count - 1), count - 1))))
  list(
    singular = mixed && isSingular(fit), effects = rows_of(effects), contrasts = do.call(c, contrasts),
    means = rows_of(estimate = cells$emmean, se = cells$SE, df = cells$df, low = cells$lower.CL, high = cells$upper.CL),
    planned = with(summary(planned), list(
      estimate = estimate, se = SE, df = df, p = p.value,
      equivalence = list(p = test(planned, delta = 25, side = "equivalence")$p.value)
    ))
  )
}

with_unequal_variances <- function(means, terms, factors) {
  formula <- reformulate(terms, "value")
  weights <- nlme::varIdent(form = ~ 1 | cell)
  fit <- if (anyDuplicated(means$participant)) {
    precise <- nlme::lmeControl(msMaxIter = 500, niterEM = 100, msTol = 1e-12)
    do.call(nlme::lme, list(formula, means, ~ 1 | participant, weights = weights, control = precise))
  } else {
    # clubSandwich looks for the data by its name, among the global ones.
    fitted_means <<- means
    do.call(nlme::gls, list(formula, quote(fitted_means), weights = weights))
  }
  robust <- vcovCR(fit, cluster = means$participant, type = "CR2")
  fixed <- lm(formula, means)
  term_of <- attr(model.matrix(fixed), "assign")
  # Box's approximation, in coordinates in which the model with one variance has independent estimates.
  pooled <- if (anyDuplicated(means$participant)) lmer(update(formula, . ~ . + (1 | participant)), means) else fixed
  effect <- function(at) {
    rows <- diag(length(term_of))[term_of == at, , drop = FALSE]
    rows <- solve(t(chol(rows %*% as.matrix(vcov(pooled)) %*% t(rows))), rows)
    axes <- t(eigen(rows %*% as.matrix(robust) %*% t(rows), symmetric = TRUE)$vectors) %*% rows
    rownames(axes) <- seq_len(nrow(axes))
    found <- linear_contrast(fit, robust, axes)
    total <- sum(found$SE^2)
    test <- list(f = sum(found$Est^2) / total, df1 = total^2 / sum(found$SE^4), df2 = total^2 / sum(found$SE^4 / found$df))
    c(term = labels(terms(formula))[at], test, p = pf(test$f, test$df1, test$df2, lower.tail = FALSE))
  }
  family <- function(factor, by) {
    found <- linear_contrast(fit, robust, pairs(emmeans(fixed, factor, by = by, data = means))@linfct, p_values = TRUE)
    rows_of(estimate = found$Est, se = found$SE, df = found$df, p = found$p_val, low = found$CI_L, high = found$CI_U)
  }
  contrasts <- all_families(factors, family)
  list(effects = lapply(seq_len(max(term_of)), effect), contrasts = do.call(c, contrasts))
}

case <- function(name, made, adjust = c(), variances = "equal") {
  counts <- c(made$between, made$within)
  factors <- names(counts)
  data <- made$data
  means <- aggregate(data["value"], data[c("participant", factors, "cell", "period", "dish", "age")], mean)
  means <- means[order(means$participant, means$cell), ]
  for (column in c("participant", "cell", "period", "dish")) means[[column]] <- factor(means[[column]])
  analyse <- if (variances == "equal") with_equal_variances else with_unequal_variances
  row <- function(at) {
    levels <- lapply(factors, function(it) as.integer(data[[it]][at]) - 1)
    with(data[at, ], list(participant, levels, value, if ("period" %in% adjust) order else NA, dish, age))
  }
  list(
    name = name, adjust = as.list(adjust), variances = variances,
    factors = rows_of(name = factors, between = factors %in% names(made$between), levels = unname(counts)),
    rows = lapply(seq_len(nrow(data)), row),
    expected = analyse(means, c(paste(factors, collapse = " * "), adjust), factors)
  )
}

# The participants' own means are made nearly equal, which leaves them no variance.
singular <- make(c(a = 3), sizes = 9, lost = 2)
singular$data$value <- round(with(singular$data, value - 0.9 * ave(value, participant)), 2)

cases <- list(
  case("a balanced crossover", make(c(a = 2), sizes = 12, first = 6), "period"),
  case("orders at 9 to 3, with a dish", make(c(a = 2), sizes = 12, first = 9), c("period", "dish")),
  case("a crossover with missing cells", make(c(a = 2), sizes = 14, lost = 4), c("period", "dish")),
  case("four conditions with missing cells", make(c(a = 4), sizes = 13, lost = 7), "period"),
  case("no order", make(c(a = 3), sizes = 8, lost = 3)),
  case("a singular fit", singular, "period"),
  case("mixed, with unequal groups", make(c(a = 3), c(g = 2), c(11, 4), lost = 4), c("period", "dish")),
  case("two within, with a covariate", make(c(a = 2, b = 3), sizes = 10, lost = 6), c("period", "age")),
  case("three factors", make(c(a = 2, b = 2), c(g = 3), c(4, 6, 5), lost = 5), "period"),
  case("several trials a cell", make(c(a = 4), sizes = 8, lost = 2, trials = 5), "period"),
  case("four participants", make(c(a = 2), sizes = 4, first = 2), "period"),
  case("participants who differ greatly", make(c(a = 3), sizes = 9, lost = 2, person = 500, noise = 2), "period"),
  case("participants who differ little", make(c(a = 3), sizes = 20, lost = 12, person = 6), c("period", "dish", "age")),
  case("between only, with a covariate", make(c(), c(g = 2, h = 3), c(4, 7, 5, 6, 3, 8)), "age"),
  case("unequal variances", make(c(a = 4), sizes = 16, lost = 4, noise = c(12, 60, 50, 15)), "period", "unequal"),
  case(
    "unequal variances in unequal groups", make(c(a = 2), c(g = 2), c(14, 7), noise = c(20, 20, 70, 70)),
    c("period", "age"), "unequal"
  ),
  case("unequal variances between only", make(c(), c(g = 3), c(5, 12, 8), noise = c(90, 10, 40)), "age", "unequal")
)

power <- function(effect, between, alpha, power) {
  plan <- function(...) {
    power.t.test(delta = effect, sig.level = alpha, type = if (between) "two.sample" else "paired", strict = TRUE, ...)
  }
  needed <- max(2, ceiling(plan(power = power, tol = 1e-9)$n))
  list(effect = effect, between = between, alpha = alpha, wanted = power, needed = needed, power = plan(n = needed)$power)
}
plans <- expand.grid(
  effect = c(0.05, 0.2, 0.5, 0.8, 1.3, 3), between = c(FALSE, TRUE), alpha = c(0.05, 0.005), power = c(0.8, 0.95)
)

json <- function(it) jsonlite::toJSON(it, auto_unbox = TRUE, digits = I(9), na = "null")
versions <- sapply(c("lme4", "lmerTest", "emmeans", "nlme", "clubSandwich"), function(it) paste(it, packageVersion(it)))
writeLines(c(
  sprintf('{"made_with": "R %s, %s", "cases": [', getRversion(), paste(versions, collapse = ", ")),
  paste(sapply(cases, json), collapse = ",\n"),
  sprintf('], "power": %s}', json(do.call(Map, c(power, plans))))
), "model_reference.json")
