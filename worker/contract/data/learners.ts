export const LEARNERS = ['lr', 'gnb', 'lda', 'mlp', 'dt', 'svc', 'nc-mean', 'nc-median'] as const;
export type LearnerName = (typeof LEARNERS)[number];

export const LEARNER_TITLES: Record<LearnerName, string> = {
  lr: 'Logistic regression',
  gnb: 'Gaussian naive Bayes',
  lda: 'Linear discriminant analysis',
  mlp: 'Multi-layer perceptron',
  dt: 'Decision tree',
  svc: 'Linear support vector classifier',
  'nc-mean': 'Nearest centroid (mean)',
  'nc-median': 'Nearest centroid (median)',
};
