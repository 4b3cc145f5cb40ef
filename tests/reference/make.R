# Writes values.json. Run from the project's root: Rscript tests/reference/make.R
library(jsonlite)

read <- function(name) read.csv(file.path("datasets", paste0(name, ".csv")), stringsAsFactors = TRUE)

# The tests add the same columns.
cement <- transform(read("cement"), w = 1:13, o = (1:13) / 4)
galapagos <- transform(read("galapagos"), w = 1 + (1:30) %% 3)
election <- read("election")
grouped <- aggregate(cbind(votes = vote, trials = 1) ~ selfLR + educ, election, sum)
grouped$share <- grouped$votes / grouped$trials

every_subset <- function(response, terms, fit) {
  subsets <- unlist(lapply(0:length(terms), combn, x = terms, simplify = FALSE), recursive = FALSE)
  lapply(subsets, function(some) {
    model <- fit(reformulate(c("1", some), response))
    scores <- list(terms = I(some), k = model$rank, loglik = as.numeric(logLik(model)),
                   aic = AIC(model), bic = BIC(model), loss = deviance(model))
    if (length(some) < length(terms)) return(scores)
    c(scores, list(coefficients = unname(coef(summary(model))[, c(1, 2, 4)]),
                   standardized = unname(head(rstandard(model), 5)),
                   leverage = unname(head(hatvalues(model), 5)),
                   fitted = unname(head(fitted(model), 5))))
  })
}

steps <- function(data, response, direction, penalty) {
  terms <- reformulate(setdiff(names(data), response), response)
  start <- lm(if (direction == "backward") terms else reformulate("1", response), data)
  model <- step(start, list(lower = ~1, upper = terms), direction = direction, k = penalty, trace = 0)
  list(moves = I(as.character(model$anova$Step[-1])), extract = extractAIC(model, k = penalty)[2])
}

stepwise <- list()
for (case in list(c("cement", "y"), c("credit", "Balance"), c("hitters", "Salary"))) {
  data <- na.omit(read(case[1]))
  for (direction in c("forward", "backward", "both")) for (criterion in c("aic", "bic")) {
    penalty <- if (criterion == "aic") 2 else log(nrow(data))
    about <- list(data = case[1], response = case[2], direction = direction, criterion = criterion)
    stepwise[[length(stepwise) + 1]] <- c(about, steps(data, case[2], direction, penalty))
  }
}

values <- list(
  version = R.version.string,
  weighted = every_subset("y", c("x1", "x2", "x3"), function(f) lm(f, cement, weights = w, offset = o)),
  grouped = every_subset("share", c("selfLR", "educ"), function(f)
    glm(f, binomial, grouped, weights = trials, epsilon = 1e-14)),
  logistic = every_subset("vote", c("party", "selfLR", "age"), function(f)
    glm(f, binomial, election, epsilon = 1e-14)),
  rates = every_subset("Species", c("Elevation", "Nearest", "Scruz"), function(f)
    glm(f, poisson, galapagos, weights = w, offset = log(Area), epsilon = 1e-14, maxit = 100)),
  stepwise = stepwise
)
writeLines(toJSON(values, digits = 12, auto_unbox = TRUE), "tests/reference/values.json")
