"""Fits scikit-learn's and LightGBM's models for tests/bench/models. Reads a request as JSON, and prints a reply."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import numpy
import pandas
import sklearn
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

Json = dict[str, Any]


def read(path: str) -> tuple[Any, Any]:
    """The label is the last column."""
    table = pandas.read_csv(path, sep="\t", header=None, float_precision="round_trip").to_numpy(dtype=float)
    return numpy.ascontiguousarray(table[:, :-1]), table[:, -1].astype(int)


def timed(work: Callable[[], Any]) -> tuple[Any, list[float]]:
    """The result, with the elapsed and the CPU seconds."""
    start, cpu_start = time.perf_counter(), time.process_time()
    result = work()
    return result, [time.perf_counter() - start, time.process_time() - cpu_start]


def create(request: Json, width: int) -> Any:
    trees, depth, cores = request["trees"], request["depth"], request["cores"]
    if request["peer"] == "LightGBM":
        return lightgbm.LGBMClassifier(
            boosting_type="rf",
            n_estimators=trees,
            max_depth=depth,
            num_leaves=2**depth,
            min_child_samples=1,
            subsample=0.632,
            subsample_freq=1,
            feature_fraction_bynode=int(width**0.5) / width,
            n_jobs=cores,
            verbose=-1,
        )
    if request["model"] == "forest":
        return RandomForestClassifier(trees, max_depth=depth, n_jobs=cores, random_state=0)
    return LinearSVC() if request["model"] == "svm" else LogisticRegression()


def converged_weights(model: str, features: Any, labels: Any) -> list[float]:
    """The intercept comes last. LinearSVC penalises it, which centring and a large scaling make negligible."""
    means = features.mean(axis=0)
    exact = (
        LinearSVC(tol=1e-12, intercept_scaling=100, max_iter=10000)
        if model == "svm"
        else LogisticRegression(solver="newton-cholesky", tol=1e-12)
    ).fit(features - means, labels)
    return [*exact.coef_[0], exact.intercept_[0] - exact.coef_[0] @ means]


def fit(request: Json) -> Json:
    (features, labels), (test_features, test_labels) = read(request["training"]), read(request["testing"])
    model, training = timed(lambda: create(request, features.shape[1]).fit(features, labels))
    is_svm = request["model"] == "svm"
    scores, prediction = timed(lambda: (model.decision_function if is_svm else model.predict_proba)(test_features))
    return {
        "version": lightgbm.__version__ if request["peer"] == "LightGBM" else sklearn.__version__,
        "training": training,
        "prediction": prediction,
        "roc_auc": metrics.roc_auc_score(test_labels, scores if is_svm else scores[:, 1]),
        "weights": [] if request["model"] == "forest" else converged_weights(request["model"], features, labels),
    }


def measure(path: str) -> list[float]:
    """The columns of ML.EVALUATE, from probabilities and labels."""
    columns, labels = read(path)
    probabilities = columns[:, 0]
    predicted = probabilities > 0.5
    return [
        metrics.accuracy_score(labels, predicted),
        max(labels.mean(), 1 - labels.mean()),
        *metrics.precision_recall_fscore_support(labels, predicted, average="binary", zero_division=0)[:3],
        metrics.log_loss(labels, probabilities),
        metrics.roc_auc_score(labels, probabilities),
    ]


if __name__ == "__main__":
    asked = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    json.dump(measure(asked["scores"]) if "scores" in asked else fit(asked), sys.stdout)
