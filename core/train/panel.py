"""Fits every voter, and collects what each says of rows that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

from ..detect.category_svm import CategorySvm, category_features
from ..detect.embedding_svm import EmbeddingSvms
from ..detect.encoder import Encoder
from ..detect.habits import HABITS, habit_features
from ..detect.linear import ALERT
from ..detect.ngram_svm import NgramSvm
from ..detect.stack import stack_inputs
from ..detect.word_lists import WordLists, shipped_categories
from .embedding_svm import fit_embeddings
from .examples import FEWEST_ROWS, Example, targets_of, with_pace
from .genetic import select_features
from .ngram_svm import HuangFeatures
from .selection import Selection, select_passages
from .svm import Problem, cross_fit, fit_rbf

_SUPPORTS = {"categories": 400, "ngrams": 3_000}


@dataclass(frozen=True)
class Recipe:
    """How a model is trained."""

    encoder: Encoder | None = None
    # None for the shipped ones.
    categories: WordLists | None = None
    # Chat of no concern that is not trained on. With it, thresholds aim at false-alert rates; without, at F.
    ordinary: Sequence[str] = ()
    genetic: bool = True
    seed: int = 0
    progress: bool = False


@dataclass(frozen=True)
class Panel:
    recipe: Recipe
    selection: Selection
    lists: WordLists
    categories: CategorySvm
    ngrams: NgramSvm
    embedding: EmbeddingSvms | None
    # The stack's inputs for each passage, and the heads' targets for each example.
    inputs: np.ndarray
    targets: np.ndarray
    notes: dict[str, Any]


def fit_panel(examples: Sequence[Example], recipe: Recipe) -> Panel:
    examples = with_pace(examples)
    lists = recipe.categories or shipped_categories()
    with tqdm(desc="Training", total=4, leave=False, disable=not recipe.progress) as bar:
        selection = select_passages(examples, recipe.ordinary, recipe.seed)
        passages, problem = selection.passages, Problem(selection.targets, selection.folds, recipe.seed)
        margins, settings = dict(selection.margins), {}
        bar.update()

        def fit(voter: str, how: Any) -> Any:
            fitted, margins[voter], settings[voter] = cross_fit(how, problem, _SUPPORTS[voter])
            bar.update()
            return fitted

        shares = np.array([category_features(passage, lists) for passage in passages])
        chosen = np.ones(shares.shape[1], bool)
        if recipe.genetic:
            chosen = select_features(shares, problem.targets[:, ALERT], recipe.seed, recipe.progress)
        categories = CategorySvm(chosen, fit("categories", partial(fit_rbf, shares[:, chosen], problem)))
        ngrams = fit("ngrams", HuangFeatures(passages, problem).fit)
        embedding = None
        if recipe.encoder:
            embedding, margins["embedding"], by_language = fit_embeddings(recipe.encoder, passages, problem)
            settings |= by_language
            bar.update()

    inputs = [
        stack_inputs(passage, {voter: values[row] for voter, values in margins.items()})
        for row, passage in enumerate(passages)
    ]
    grid = {voter: setting._asdict() for voter, setting in settings.items()}
    notes = {"habits": _habits(examples), "settings": grid, "features_chosen": int(chosen.sum())}
    return Panel(
        recipe, selection, lists, categories, ngrams, embedding, np.array(inputs), targets_of(examples), notes
    )


def _habits(examples: Sequence[Example]) -> list[str]:
    """The posting habits that the rows tell of; for the others, the paper's ratios nudge the score."""
    known = np.isfinite([habit_features(example.post) for example in examples]).sum(axis=0)
    return [habit for habit, count in zip(HABITS, known, strict=True) if count >= FEWEST_ROWS]
