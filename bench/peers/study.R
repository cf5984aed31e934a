# Reads a BIOM export with phyloseq and prints vegan's statistics for it, one "name value" a line.
suppressMessages({library(phyloseq); library(vegan)})
study <- import_biom(commandArgs(TRUE)[1], parseFunction = parse_taxonomy_greengenes)
counts <- t(as(otu_table(study), "matrix"))
taxa <- as(tax_table(study), "matrix")
time <- as.character(sample_data(study)$time)

classified <- counts[, taxa[, "Kingdom"] != "Unassigned"]
fractions <- decostand(classified[time != "", ], "total")
distances <- vegdist(fractions)
set.seed(1)
test <- adonis2(distances ~ time[time != ""], permutations = 9999)
eigenvalues <- wcmdscale(distances, eig = TRUE)$eig

figures <- c(
  reads = sum(counts), richness = mean(specnumber(classified)), shannon = mean(diversity(classified)),
  simpson = mean(diversity(classified, "simpson")), rarefied = mean(suppressWarnings(rarefy(classified, 100))),
  axis = eigenvalues[1] / sum(eigenvalues), F = test$F[1], R2 = test$R2[1], p = test$`Pr(>F)`[1]
)
cat(sprintf("%s %.10f\n", names(figures), figures), sep = "")
