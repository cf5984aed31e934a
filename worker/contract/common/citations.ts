/** The publications that Metamer cites, keyed by in-text citation. */
export const CITATIONS = {
  'Akbari Rokn Abadi et al. 2024':
    'Akbari Rokn Abadi S, Mohammadi A, Koohi S (2024). PC-mer: an ultra-fast memory-efficient tool for metagenomics profiling and classification. PLOS ONE 19(8): e0307279.',
  'Anderson 2001':
    'Anderson MJ (2001). A new method for non-parametric multivariate analysis of variance. Austral Ecology 26: 32–46.',
  'Anderson 2006':
    'Anderson MJ (2006). Distance-based tests for homogeneity of multivariate dispersions. Biometrics 62: 245–253.',
  'Benjamini and Hochberg 1995':
    'Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal Statistical Society B 57: 289–300.',
  'Bray and Curtis 1957':
    'Bray JR, Curtis JT (1957). An ordination of the upland forest communities of southern Wisconsin. Ecological Monographs 27: 325–349.',
  'Faith 1992':
    'Faith DP (1992). Conservation evaluation and phylogenetic diversity. Biological Conservation 61: 1–10.',
  'Hurlbert 1971':
    'Hurlbert SH (1971). The nonconcept of species diversity: a critique and alternative parameters. Ecology 52: 577–586.',
  'Kawulok and Deorowicz 2015':
    'Kawulok J, Deorowicz S (2015). CoMeta: classification of metagenomes using k-mers. PLOS ONE 10(4): e0121453.',
  'Lozupone and Knight 2005':
    'Lozupone C, Knight R (2005). UniFrac: a new phylogenetic method for comparing microbial communities. Applied and Environmental Microbiology 71: 8228–8235.',
  'Lozupone et al. 2007':
    'Lozupone CA, Hamady M, Kelley ST, Knight R (2007). Quantitative and qualitative beta diversity measures lead to different insights into factors that structure microbial communities. Applied and Environmental Microbiology 73: 1576–1585.',
  'Zhou et al. 2022':
    'Zhou H, He K, Chen J, Zhang X (2022). LinDA: linear models for differential abundance analysis of microbiome compositional data. Genome Biology 23: 95.',
};

export const formatCitation = (citationKey: keyof typeof CITATIONS) => `(${citationKey})`;
