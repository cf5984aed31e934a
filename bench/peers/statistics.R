# In a phyloseq export, times the analyses named as arguments, without loading. Prints "name seconds finished".
# UniFrac is stopped after 20 s.
suppressMessages({source("load.R"); library(vegan)})
counts <- t(as(otu_table(ps), "matrix"))
samples <- data.frame(sample_data(ps))
depth <- min(rowSums(counts))
analyses <- list(
  alpha = function() {
    rarefied <- suppressWarnings(rrarefy(counts, depth))
    list(specnumber(rarefied), diversity(rarefied), diversity(rarefied, "simpson"))
  },
  "bray-curtis" = function() bray <<- vegdist(decostand(counts, "total")),
  jaccard = function() vegdist(suppressWarnings(rrarefy(counts, depth)), "jaccard", binary = TRUE),
  aitchison = function() vegdist(counts, "aitchison", pseudocount = 0.5),
  "unweighted-unifrac" = function() UniFrac(ps),
  "weighted-unifrac" = function() UniFrac(ps, weighted = TRUE),
  pcoa = function() cmdscale(bray, eig = TRUE),
  permanova = function() adonis2(bray ~ group + age, samples, by = "margin"),
  dispersion = function() permutest(betadisper(bray, samples$group, type = "centroid", bias.adjust = TRUE))
)
for (name in commandArgs(TRUE)) {
  started <- Sys.time()
  finished <- TRUE
  if (endsWith(name, "unifrac")) {
    job <- parallel::mcparallel(analyses[[name]]())
    outcome <- parallel::mccollect(job, wait = FALSE, timeout = 20)
    finished <- !is.null(outcome)
    if (finished) stopifnot(inherits(outcome[[1]], "dist")) else tools::pskill(job$pid, tools::SIGKILL)
  } else {
    analyses[[name]]()
  }
  cat(name, difftime(Sys.time(), started, units = "secs"), finished, "\n")
}
