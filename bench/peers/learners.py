"""scikit-learn's defaults on our vectors and folds: learners.py DIRECTORY LEARNER SECONDS.

Prints a line of JSON as each fold begins, and one as it ends. No fold is begun once they have taken SECONDS.
"""
import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

LEARNERS = {
    "lr": LogisticRegression(),
    "gnb": GaussianNB(),
    "lda": LinearDiscriminantAnalysis(),
    "mlp": MLPClassifier(random_state=1),
    "dt": DecisionTreeClassifier(random_state=1),
    "svc": LinearSVC(random_state=1),
    "nc-mean": NearestCentroid(),
    "nc-median": NearestCentroid(metric="manhattan"),
}


def main(directory: Path, learner: str, seconds: float) -> None:
    warnings.simplefilter("ignore")
    values, columns, starts, labels, folds = (
        np.fromfile(directory / name, np.int32) for name in ("values", "columns", "starts", "labels", "folds")
    )
    matrix = csr_matrix((values.astype(np.float64), columns, starts))
    spent = 0.0
    for fold in range(folds.max() + 1):
        training, test = matrix[folds != fold].toarray(), matrix[folds == fold].toarray()
        started, cpu_started = time.time(), time.process_time()
        print(json.dumps({"started": started, "cpuStarted": cpu_started}), flush=True)
        called = LEARNERS[learner].fit(training, labels[folds != fold]).predict(test)
        taken = {"seconds": time.time() - started, "cpuSeconds": time.process_time() - cpu_started}
        print(json.dumps({**taken, "called": called.tolist()}), flush=True)
        del training, test
        spent += taken["seconds"]
        if spent > seconds:
            break


main(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]))
