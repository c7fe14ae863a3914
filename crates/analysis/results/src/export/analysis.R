# ---- Each measure's values, a row for each trial ----

# The rows of one study on one device. For each trial outside practice, it is the attempt that counts or else the last.
part_of <- function(study, simulated, device, between) {
  is_own <- function(table) table$study == study & table$simulated == simulated
  all <- trials[is_own(trials) & trials$device == device & !trials$practice, ]
  start <- 1 + Reduce(`+`, lapply(all[between], function(level) nchar(level) + 1), rep(0, nrow(all)))
  all$own_condition <- ifelse(start > nchar(all$condition), all$condition, substring(all$condition, start))
  all <- all[order(all$participant, all$trial, all$analysed, all$attempt), ]
  people <- participants[is_own(participants) & participants$participant %in% all$participant, ]
  for (name in setdiff(names(people), names(all))) all[[name]] <- people[[name]][match(all$participant, people$participant)]
  outcomes <- all[!duplicated(all[c("participant", "trial")], fromLast = TRUE), ]
  list(all = all, outcomes = outcomes, people = people, answers = responses[is_own(responses) & responses$analysed, ])
}

# Conditions that are not compared keep their rows without a value, since they took a place in the order.
within_plan <- function(rows, blocks, conditions) {
  if (!is.null(conditions)) rows$.value[!rows$condition %in% conditions] <- NA
  rows[rows$block %in% blocks, ]
}

from_trials <- function(part, column, blocks, conditions = NULL) {
  rows <- part$outcomes
  rows$.value <- ifelse(rows$analysed, rows[[column]], NA)
  within_plan(rows, blocks, conditions)
}

from_answers <- function(part, questionnaire, question, blocks, conditions = NULL) {
  given <- part$answers[part$answers$when == "condition" & part$answers$questionnaire == questionnaire, ]
  given <- given[given$question == question | startsWith(given$question, paste0(question, ".")), ]
  key <- function(table) paste(table$trial, table$attempt, table$participant)
  rows <- part$all[match(key(given), key(part$all)), ]
  rows$.value <- given$number
  rows$.option <- substring(given$question, nchar(question) + 2)
  if (all(rows$.option == "")) rows <- rbind(rows, cbind(part$outcomes, .value = NA, .option = ""))
  within_plan(rows, blocks, conditions)
}

from_people <- function(part, columns, time, option) {
  each <- function(column, time, option) cbind(part$people, .value = part$people[[column]], .time = time, .option = option)
  do.call(rbind, unname(Map(each, columns, time, option)))
}

# ---- The period ----

# Whether each row's condition was the participant's first, second and so on. Where the conditions' trials were mixed,
# the levels of one factor may still have come one after the other.
turns_of <- function(rows, within) {
  for (factors in c(list(within), as.list(within))) {
    condition <- interaction(rows[factors], drop = TRUE)
    people <- lapply(split(seq_len(nrow(rows)), rows$participant), function(own) {
      turns <- do.call(rbind, lapply(split(own, condition[own], drop = TRUE), function(at) {
        valued <- at[!is.na(rows$.value[at])]
        times <- sort(rows$position[if (length(valued)) valued else at])
        data.frame(
          condition = condition[at[1]], valued = length(valued) > 0,
          first = min(times), middle = times[length(times) %/% 2 + 1], last = max(times)
        )
      }))
      turns[order(turns$middle), ]
    })
    overlaps <- function(turns) with(turns[turns$valued, ], any(head(last, -1) >= first[-1]))
    if (mean(vapply(Filter(function(turns) nrow(turns) > 1, people), overlaps, TRUE)) <= 0.25) break
  }
  # Whoever has no row at all for a condition is placed by when the others had theirs.
  most <- max(vapply(people, nrow, 1))
  usual <- sort(unique(unlist(lapply(people, `[[`, "middle"))))
  if (length(usual) < most || length(usual) > nlevels(condition)) {
    usual <- apply(sapply(Filter(function(turns) nrow(turns) == most, people), `[[`, "middle"), 1, median)
  }
  period <- rep(NA, nrow(rows))
  for (id in names(people)) {
    turns <- people[[id]]
    place <- 0
    for (at in seq_len(nrow(turns))) {
      open <- (place + 1):(length(usual) - nrow(turns) + at)
      place <- open[which.min(abs(usual[open] - turns$middle[at]))]
      period[rows$participant == id & condition == turns$condition[at]] <- place
    }
  }
  period
}

# ---- The model ----

spelled <- function(cells) {
  if (is.logical(cells)) tolower(cells) else if (is.numeric(cells)) formatC(cells, 15, 1, "fg") else cells
}

# Each participant's mean in each condition, with the model's terms.
cell_means <- function(rows, factors, period, material, covariates) {
  names <- make.names(c("participant", "value", "cell", names(factors), "period", names(material), names(covariates)), TRUE)
  own <- names[3 + seq_along(factors)]
  for (at in seq_along(factors)) {
    cells <- spelled(rows[[factors[[at]]$column]])
    rows[[paste0(".", at)]] <- factor(ifelse(is.na(cells), "(none)", cells), factors[[at]]$levels)
  }
  columns <- paste0(".", seq_along(factors))
  rows <- rows[complete.cases(rows[columns]), ]
  within <- columns[!vapply(factors, `[[`, TRUE, "between")]
  terms <- c(list(switch(period,
    turns = factor(turns_of(rows, within)),
    trend = ave(rows$position, rows$participant, FUN = function(times) rank(times) - (length(times) + 1) / 2),
    none = NULL
  )), lapply(material, function(column) factor(spelled(rows[[column]]))), lapply(covariates, function(it) rows[[it]]))
  terms <- Filter(Negate(is.null), setNames(terms, names[-seq_len(3 + length(factors))]))

  used <- complete.cases(as.data.frame(c(list(rows$.value), unname(terms))))
  rows <- droplevels(rows[used, ])
  cell <- interaction(rows[columns], drop = TRUE)
  group <- interaction(rows$participant, cell, drop = TRUE, sep = "\r")
  mean_of <- function(values) rowsum(values, group) / as.vector(table(group))
  first <- match(levels(group), group)
  data <- data.frame(participant = factor(rows$participant[first]), value = mean_of(rows$.value)[, 1], cell = cell[first])
  varied <- vapply(rows[columns], nlevels, 1) > 1
  data[own[varied]] <- rows[first, columns[varied]]

  fixed <- paste(own[varied], collapse = " * ")
  known <- model.matrix(~cell, data)
  centres <- list()
  for (name in names(terms)) {
    term <- terms[[name]][used]
    if (is.numeric(term)) {
      added <- mean_of(term)
      data[[name]] <- added[, 1]
    } else {
      term <- droplevels(term)
      shares <- mean_of(outer(term, levels(term), "==") + 0)
      axes <- eigen(crossprod(qr.resid(qr(known), shares)), symmetric = TRUE)
      added <- (shares - 1 / ncol(shares)) %*% axes$vectors[, axes$values > 1e-8, drop = FALSE]
      if (ncol(added) == nlevels(term) - 1 && all(shares %in% 0:1)) {
        data[[name]] <- term[first]
      } else {
        # Only the part of it that can be told from the conditions is allowed for.
        name <- sprintf("%s_%d", name, seq_len(ncol(added)))
        data[name] <- as.data.frame(added)
        centres[name] <- 0
      }
    }
    known <- cbind(known, added)
    fixed <- c(fixed, name)
  }
  list(data = data[order(data$participant, data$cell), ], factors = own[varied], fixed = fixed, centres = centres)
}

grid_of <- function(fit, means) {
  emmeans::emmeans(fit, means$factors,
    data = means$data, at = means$centres, cov.keep = character(0), nesting = NULL, lmer.df = "satterthwaite"
  )
}

# Gives the fit, its type III tests, the grid of adjusted means, and a function that tests any contrast on that grid.
with_equal_variances <- function(means) {
  formula <- reformulate(means$fixed, "value")
  if (anyDuplicated(means$data$participant)) {
    formula <- update(formula, . ~ . + (1 | participant))
    control <- lme4::lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10), check.conv.singular = "ignore")
    fit <- lmerTest::lmer(formula, means$data, control = control)
    it <- anova(fit, type = 3)
    effects <- data.frame(term = rownames(it), F = it$F, df1 = it$NumDF, df2 = it$DenDF, p = it$Pr)
  } else {
    fit <- lm(formula, means$data)
    it <- drop1(fit, . ~ ., test = "F")[-1, ]
    effects <- data.frame(term = rownames(it), F = it$F, df1 = it$Df, df2 = fit$df.residual, p = it$Pr)
  }
  test <- function(grid) {
    it <- as.data.frame(summary(grid, adjust = "none"))
    data.frame(it[names(grid@levels)], estimate = it[[length(grid@levels) + 1]], se = it$SE, df = it$df)
  }
  list(fit = fit, formula = formula, effects = effects, grid = grid_of(fit, means), test = test)
}

# The same with a residual variance for each condition, and cluster-robust standard errors.
with_unequal_variances <- function(means) {
  data <- means$data
  formula <- reformulate(means$fixed, "value")
  plain <- lm(formula, data)
  pooled <- with_equal_variances(means)
  weights <- nlme::varIdent(form = ~ 1 | cell)
  fit <- if (anyDuplicated(data$participant)) {
    control <- nlme::lmeControl(msMaxIter = 500, niterEM = 100, msTol = 1e-12, returnObject = TRUE)
    do.call(nlme::lme, list(formula, data, ~ 1 | participant, weights = weights, control = control))
  } else {
    # clubSandwich looks for the data by its name, among the global ones.
    assign(".fitted_means", data, globalenv())
    do.call(nlme::gls, list(formula, quote(.fitted_means), weights = weights))
  }
  robust <- clubSandwich::vcovCR(fit, cluster = data$participant, type = "CR2")
  estimates <- function(rows) {
    rownames(rows) <- seq_len(nrow(rows))
    it <- clubSandwich::linear_contrast(fit, robust, rows)
    data.frame(estimate = it$Est, se = it$SE, df = it$df)
  }
  # Box's approximation, in coordinates in which the model with one variance has independent estimates.
  term <- attr(model.matrix(plain), "assign")
  effect <- function(at) {
    rows <- diag(length(term))[term == at, , drop = FALSE]
    rows <- solve(t(chol(rows %*% as.matrix(vcov(pooled$fit)) %*% t(rows))), rows)
    it <- estimates(t(eigen(rows %*% as.matrix(robust) %*% t(rows), symmetric = TRUE)$vectors) %*% rows)
    total <- sum(it$se^2)
    test <- data.frame(F = sum(it$estimate^2) / total, df1 = total^2 / sum(it$se^4), df2 = total^2 / sum(it$se^4 / it$df))
    cbind(term = labels(terms(formula))[at], test, p = pf(test$F, test$df1, test$df2, lower.tail = FALSE))
  }
  effects <- do.call(rbind, lapply(seq_len(max(term)), effect))
  test <- function(grid) cbind(grid@grid[names(grid@levels)], estimates(grid@linfct))
  list(fit = fit, formula = pooled$formula, effects = effects, grid = grid_of(plain, means), test = test)
}

with_interval <- function(found) {
  half <- qt(0.975, found$df) * found$se
  cbind(found, low = found$estimate - half, high = found$estimate + half)
}

with_tests <- function(found, correction, bound) {
  found <- with_interval(found)
  found$t <- found$estimate / found$se
  found$p <- 2 * pt(-abs(found$t), found$df)
  found$p_corrected <- p.adjust(found$p, correction)
  # Two one-sided tests, of which the weaker counts.
  if (!is.null(bound)) found$p_equivalence <- pt((abs(found$estimate) - bound) / found$se, found$df)
  found
}

show <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = 4, row.names = FALSE)
}

# `reported` has the report's p values: of the conditions' effects, the planned contrasts, and their equivalence.
repeat_analysis <- function(title, rows, factors, period, material, covariates, variances, correction, contrasts,
                            equivalence, reported) {
  before <- options(contrasts = c("contr.sum", "contr.poly"))
  on.exit(options(before))
  cat("\n\n==== ", title, " ====\n", sep = "")
  means <- cell_means(rows, factors, period, material, covariates)
  model <- if (variances == "equal") with_equal_variances(means) else with_unequal_variances(means)
  cat(deparse(model$formula, 500), if (variances == "unequal") "with a variance for each condition, and CR2 tests", "\n")
  found <- list(data = means$data, fit = model$fit, effects = model$effects, means = with_interval(model$test(model$grid)))
  show("Type III tests", found$effects)
  show("Adjusted means", found$means)

  cells <- do.call(paste, c(found$means[means$factors], sep = " / "))
  weights <- lapply(contrasts, function(it) (cells %in% it$a) / length(it$a) - (cells %in% it$b) / length(it$b))
  if (length(weights)) {
    found$planned <- with_tests(model$test(emmeans::contrast(model$grid, weights)), correction, equivalence)
    show("Planned contrasts (intervals are not corrected)", found$planned)
  }
  found$pairs <- do.call(rbind, lapply(means$factors, function(name) {
    pairs <- pairs(suppressMessages(emmeans::emmeans(model$grid, name)))
    with_tests(model$test(pairs), correction, if (length(weights) == 0) equivalence)
  }))
  show("All pairs (intervals are not corrected)", found$pairs)

  of_conditions <- vapply(strsplit(found$effects$term, ":"), function(names) all(names %in% means$factors), TRUE)
  tested <- if (length(weights)) found$planned else found$pairs
  own <- c(found$effects$p[of_conditions], tested$p_corrected, tested$p_equivalence)
  found$agrees <- length(own) == length(reported) && isTRUE(all(abs(own - reported)[!is.na(reported)] < 0.001))
  if (found$agrees) {
    cat("\nThese p values agree with Sightline's report to within 0.001.\n")
  } else {
    cat("\nThese p values DIFFER from Sightline's report.\n  R:     ", signif(own, 4), "\n  Report:", signif(reported, 4), "\n")
  }
  found
}

# A measure that R cannot fit does not stop the others.
results <- list()
analyse <- function(title, ...) {
  results[[length(results) + 1]] <<- tryCatch(repeat_analysis(title, ...), error = function(error) {
    cat("\nR could not repeat this:", conditionMessage(error), "\n")
    list(agrees = FALSE)
  })
  names(results)[length(results)] <<- title
}

conclude <- function() {
  agrees <- vapply(results, `[[`, TRUE, "agrees")
  cat(sprintf("\n\n%d of %d analyses agree with Sightline's report.\n", sum(agrees), length(agrees)))
  if (!all(agrees)) cat("See:", paste(names(results)[!agrees], collapse = "; "), "\n")
}

# ---- The plan of analysis ----
