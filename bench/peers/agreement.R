# In a phyloseq export that also holds Metamer's analyses, recomputes each one and prints the largest difference.
suppressMessages({source("load.R"); library(vegan)})
set.seed(1)
read_result <- function(name) read.delim(paste0(name, ".tsv"), check.names = FALSE, quote = "")
compare <- function(name, actual, expected, tolerance = 1e-6) {
  stopifnot(length(actual) == length(expected), length(actual) > 0)
  difference <- max(abs(actual - expected))
  if (difference > tolerance) stop(name, " differs by ", difference)
  cat(sprintf("%s\t%.0e\n", name, difference))
}
counts <- t(as(otu_table(ps), "matrix"))
samples <- data.frame(sample_data(ps))
tree <- phy_tree(ps)
stopifnot(ape::is.rooted(tree), length(refseq(ps)) == ncol(counts))

alpha <- read_result("alpha")
alpha <- alpha[match(rownames(counts), alpha$sample), ]
compare("Richness, Shannon, Simpson", unlist(alpha[c("richness", "shannon", "simpson")]),
  c(specnumber(counts), diversity(counts), diversity(counts, "simpson")))
rarefied <- read_result("rarefied")
compare("Rarefied richness", rarefied$richness[match(rownames(counts), rarefied$sample)], suppressWarnings(rarefy(counts, 2000)))
paths <- ape::nodepath(tree)
compare("Faith's PD (ape)", alpha$faith, apply(counts[, tree$tip.label] > 0, 1, function(present) {
  sum(tree$edge.length[tree$edge[, 2] %in% unlist(paths[present])])
}), 1e-5)

bray <- vegdist(decostand(counts, "total"))
distances <- list(
  "bray-curtis" = bray, jaccard = vegdist(counts, "jaccard", binary = TRUE),
  aitchison = vegdist(counts, "aitchison", pseudocount = 0.5),
  "unweighted-unifrac" = UniFrac(ps), "weighted-unifrac" = UniFrac(ps, weighted = TRUE)
)
for (name in names(distances)) {
  actual <- read_result(name)
  compare(name, as.matrix(actual[match(rownames(counts), actual$sample), rownames(counts)]), as.matrix(distances[[name]]))
}

tests <- read_result("tests")
adjusted <- read_result("adjusted")
permanova <- rbind(tests[tests$test == "PERMANOVA", ], adjusted[adjusted$test == "PERMANOVA", ])
expected <- rbind(
  as.data.frame(adonis2(bray ~ time, samples, permutations = 9999))[1, ],
  as.data.frame(adonis2(bray ~ time + weight, samples, by = "margin", permutations = how(nperm = 9999, blocks = factor(samples$batch))))[1:2, ]
)
compare("PERMANOVA F and R²", c(permanova$statistic, permanova$effect_size), c(expected$F, expected$R2))
compare("PERMANOVA p (random)", permanova$p, expected$`Pr(>F)`, 0.03)
dispersion <- permutest(betadisper(bray, samples$time, type = "centroid", bias.adjust = TRUE), permutations = 9999)$tab
compare("Dispersion F", tests$statistic[tests$test == "Dispersion test"], dispersion$F[1])
compare("Dispersion p (random)", tests$p[tests$test == "Dispersion test"], dispersion$`Pr(>F)`[1], 0.03)
compare("Wilcoxon p", tests$p[tests$measure == "Shannon"], wilcox.test(diversity(counts) ~ samples$time)$p.value)
compare("Linear model of Shannon", unlist(adjusted[adjusted$measure == "Shannon", c("effect_size", "p")]),
  coef(summary(lm(diversity(counts) ~ time + weight + batch, samples)))["timeLate", c(1, 4)])

# The differential model, from its description in docs/methods/statistics.md.
counts <- counts[, colSums(counts > 0) >= 3]
prevalence <- colMeans(counts > 0)
prevalent <- counts[, prevalence >= min(0.9, sort(prevalence, decreasing = TRUE)[30])]
find_mode <- function(x) {
  x <- sort(x)
  span <- length(x) %/% 2
  mode <- mean(x[which.min(diff(x, span)) + 0:span])
  for (step in 1:1000) mode <- weighted.mean(x, dnorm(x, mode, bw.nrd0(x)))
  mode
}
fit_models <- function(counts, log_depth) {
  retention <- 2^(min(log_depth) - log_depth)
  logs <- matrix(mapply(function(n, p) sum(dbinom(0:n, n, p) * log2(0:n + 0.5)), counts, retention), nrow(counts))
  fits <- sapply(summary(lm(logs - rowMeans(logs) ~ time + weight, samples)), function(fit) coef(fit)["timeLate", 1:2])
  bias <- find_mode(fits[1, ])
  list(
    change = fits[1, ] - bias, error = sqrt(fits[2, ]^2 + 3 * min(mad(fits[1, ], bias), 3 * median(fits[2, ]))^2 / ncol(fits)),
    depth = bias + coef(lm(rowMeans(logs) ~ time + weight, samples))["timeLate"]
  )
}
log_depth <- rep(0, nrow(counts))
for (step in 1:2) log_depth <- log_depth + (samples$time == "Late") * fit_models(prevalent, log_depth)$depth
fit <- fit_models(counts, log_depth)
actual <- read_result("differential")
actual <- actual[match(colnames(counts), sub(".*;", "", actual$lineage)), ]
compare("Fold changes and standard errors (lm)", c(actual$log2_fold_change, actual$standard_error), c(fit$change, fit$error), 1e-3)
compare("q values", actual$q, p.adjust(2 * pt(-abs(fit$change / fit$error), nrow(counts) - 3), "BH"), 1e-3)
