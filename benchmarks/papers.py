"""The two papers' results beside ours: Huang's classifiers, an ablation, and sos-hl-1k.

python benchmarks/papers.py CORPORA [table] [ablation] [sos]
"""

import argparse
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from nightlight.adapters.files import read_rows
from nightlight.core import Detector, Level, Post
from nightlight.core.detect.linear import ALERT
from nightlight.core.detect.model import Model
from nightlight.core.detect.passages import Passage
from nightlight.core.detect.rules import Rules
from nightlight.core.detect.stack import VOTERS
from nightlight.core.detect.svm import STEPS
from nightlight.core.text import normalise
from nightlight.core.train.embeddings import RememberingEncoder
from nightlight.core.train.evaluation import assess, splits
from nightlight.core.train.examples import Example, assign_folds, oversampled, targets_of
from nightlight.core.train.measures import f_interval, precision_recall_f
from nightlight.core.train.ngram_svm import HuangFeatures
from nightlight.core.train.panel import Recipe, fit_panel
from nightlight.core.train.svm import Problem, fit_scaler, search_grid
from nightlight.core.train.training import assemble, train
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

FOLDS = 10
# Each classifier with its published F, precision and recall.
CLASSIFIERS = {
    "Naive Bayes": (BernoulliNB(), "40.2 79.0 26.9"),
    "Logistic regression": (LogisticRegression(alpha=0.25, solver="liblinear"), "39.3 55.8 26.9"),
    "Decision tree": (DecisionTreeClassifier(criterion="entropy", random_state=0), "   ? 68.9 35.2"),
    "Random forest": (RandomForestClassifier(random_state=0), "37.4 74.0 25.0"),
    "Linear SVM": (LinearSVC(C=0.25), "56.8 68.7 48.4"),
    "RBF SVM": (None, "68.3 78.9 60.3"),
}


def read(corpora: Path, name: str) -> list[Example]:
    rows = read_rows(corpora / "papers" / f"{name}.jsonl", labelled=True)
    return [Example(row.post, row.label) for row in rows]


def line(name: str, labels: np.ndarray, flagged: np.ndarray) -> str:
    figures, (low, high) = precision_recall_f(labels, flagged), f_interval(labels, flagged)
    precision, recall, f = (100 * figure for figure in figures.values())
    return f"{name:34}F {f:.1f} ({100 * low:.1f}–{100 * high:.1f})  P {precision:.1f}  R {recall:.1f}"


def table(corpora: Path) -> None:
    """Huang's features alone, on whole posts, under each of the paper's six classifiers."""
    examples = read(corpora, "huang2014")
    posts = [example.post for example in examples]
    passages = [Passage(post.text, normalise(post.text), post, Rules.load()) for post in posts]
    targets, folds = targets_of(examples), assign_folds(examples, FOLDS, 0)
    problem, labels = Problem(targets, folds, 0), targets[:, ALERT] == 1
    features = HuangFeatures(passages, problem)
    flagged = {name: np.zeros(len(labels), bool) for name in CLASSIFIERS}
    for fold in range(FOLDS):
        rows, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        dense = fit_scaler(features.dense[rows]).steps(features.dense) / STEPS / 8
        matrix = sparse.hstack([features.weighted(rows, rows)[2], sparse.csr_array(dense)], format="csr")
        repeats = oversampled(targets[rows], 0)[:, ALERT]
        for name, (classifier, _) in CLASSIFIERS.items():
            if classifier is not None:
                flagged[name][held_out] = classifier.fit(matrix[rows], labels[rows], repeats).predict(
                    matrix[held_out]
                )
        inner = Problem(targets[rows], folds[rows], 0)
        setting = search_grid(HuangFeatures([passages[row] for row in rows], inner).fit, inner)
        flagged["RBF SVM"][held_out] = features.fit(rows, rows, setting, held_out)[1][:, ALERT] >= 0
    for name, (_, published) in CLASSIFIERS.items():
        print(line(name, labels, flagged[name]), "  published F, P, R:", published, flush=True)


def ablation(corpora: Path) -> None:
    examples, recipe = read(corpora, "huang2014"), Recipe(RememberingEncoder())
    # Weibo writes a repost as `//@name: words`.
    bare = [replace(one, post=Post(re.sub(r"(//)?@\w*:?", "", one.post.text))) for one in examples]
    labels = np.array([example.level.alerts for example in examples])
    flagged: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(labels), bool))

    def try_model(name: str, model: Model, rows: list[Example], places: list[int], voter: str = "") -> None:
        detector = Detector(model, recipe.encoder if model.weights.encoder else None)
        found = assess(detector, [rows[place] for place in places])
        flagged[name][places] = [one.level.alerts for one in found]
        if voter:
            flagged[voter][places] = [one.voters.get("categories", 0) >= 0.5 for one in found]

    for training, places in splits(examples, FOLDS, 0):
        panel = fit_panel(training, recipe)
        try_model("The ensemble", assemble(panel), examples, places, "Category SVM, GA's features")
        for voter in VOTERS:
            try_model(f"Without {voter}", assemble(panel, {voter}), examples, places)
        model = train(training, replace(recipe, genetic=False))
        try_model("With all 72 category features", model, examples, places, "Category SVM, all 72")
        model = train([bare[row] for row in np.setdiff1d(range(len(bare)), places)], recipe)
        try_model("Text alone: no time, repost or @", model, bare, places)
    for name, flags in flagged.items():
        print(line(name, labels, flags), flush=True)


def sos(corpora: Path) -> None:
    """`urgent` against `risk`, on the data set's own split."""
    recipe, test = Recipe(RememberingEncoder()), read(corpora, "sos-hl-1k-test")
    labels = np.array([example.level == Level.URGENT for example in test])
    trained = Detector(train(read(corpora, "sos-hl-1k-train"), recipe), recipe.encoder)
    for name, detector in {"trained on its split": trained, "shipped model": Detector.load()}.items():
        found = assess(detector, test)
        print(line(f"{name}, by urgency", labels, np.array([one.urgency >= 0.5 for one in found])))
        # The level also asks for an alert, which every row of this set is taken to be.
        print(line(f"{name}, by level", labels, np.array([one.level == Level.URGENT for one in found])))


def main() -> None:
    parts = {part.__name__: part for part in (table, ablation, sos)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.corpora)


if __name__ == "__main__":
    main()
