"""From labelled posts to a model. The shipped model and a user's are made by this one path."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from ..assessment import Level
from ..detect.cascade import Cascade
from ..detect.detector import lexicon_digests
from ..detect.linear import ALERT
from ..detect.model import EncoderStage, Model, Weights
from ..detect.passages import LANGUAGES
from ..detect.rules import Rules
from ..detect.stack import Calibration
from .calibration import AIM_UNGATED, CLEARED, FEWEST_ORDINARY, by_f, by_rates, read_ordinary
from .examples import Example, check_labels
from .own_examples import own_examples
from .panel import Panel, Recipe, fit_panel
from .stacking import fit_stack, halfway, stacked

# The share of ordinary chat that reaches the encoder, which costs as much as hundreds of cleared messages.
# The English one finds more that the other voters do not.
_EMBEDDED = {"en": 0.003, "zh": 0.001}
# Without ordinary chat to measure on, only passages below these log-odds are spared it.
_HOPELESS = -5.0
_BORROWED = 500


def train(examples: Sequence[Example], recipe: Recipe) -> Model:
    check_labels(examples)
    borrowed = []
    if all(example.level.alerts for example in examples):
        # A model that never met a harmless message would alert on every one.
        harmless = [replace(example, group=None) for example in own_examples() if example.level == Level.NONE]
        borrowed = Random(recipe.seed).sample(harmless, _BORROWED)
    model = assemble(fit_panel([*examples, *borrowed], recipe))
    counts = Counter(example.level for example in examples)
    rows = {level.value: counts[level] for level in Level}
    return replace(model, card={**model.card, "rows": rows, "borrowed": len(borrowed)})


def assemble(panel: Panel, without: Collection[str] = ()) -> Model:
    """Stack and calibrate the voters. Leaving some out shows what they add."""
    selection, recipe = panel.selection, panel.recipe
    inputs, targets = panel.inputs[selection.admitted], selection.targets[selection.admitted]
    written = selection.written[selection.admitted]
    card = {
        "lexicons": {**lexicon_digests(), "categories": panel.lists.digest},
        "encoder": recipe.encoder and recipe.encoder.name,
        "seed": recipe.seed,
        **panel.notes,
    }

    def by_example(raw: np.ndarray) -> Calibration:
        highest = np.full(panel.targets.shape, CLEARED)
        np.maximum.at(highest, selection.origins[selection.admitted], raw)
        return by_f(highest, panel.targets)

    def read(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        cascade = Cascade(Model(weights, panel.lists, card), Rules.load(), recipe.encoder)
        return read_ordinary(cascade, recipe.ordinary)

    stack = fit_stack(inputs, targets, written, {*without, "embedding"})
    raw = stacked(stack, inputs)
    weights = Weights(
        selection.first_pass,
        selection.gate,
        selection.words,
        panel.categories,
        panel.ngrams,
        stack,
        by_example(raw),
        None,
    )
    gate = np.full(len(LANGUAGES), _HOPELESS)
    if recipe.ordinary:
        usual, languages = read(weights)
        weights = replace(weights, calibration=by_rates(weights.calibration, usual, languages))
        for language in np.flatnonzero(np.bincount(languages) >= FEWEST_ORDINARY):
            gate[language] = np.quantile(
                usual[languages == language, ALERT], 1 - _EMBEDDED[LANGUAGES[language]]
            )
    if recipe.encoder and panel.embedding and "embedding" not in without:
        # The English encoder is too sure of rows that it was tuned on, and the stack would trust it too much.
        fair = ~selection.tuning[selection.admitted]
        stack = fit_stack(inputs[fair], targets[fair], written[fair], without)
        if recipe.ordinary:
            # Chat is unlike the training rows, and there the encoder errs more than it did on those.
            stack = halfway(weights.stack, stack)
        raw = np.where(raw[:, [ALERT]] >= _HOPELESS, stacked(stack, inputs), raw)
        stage = EncoderStage(gate, panel.embedding, stack, by_example(raw))
        if recipe.ordinary:
            usual, languages = read(replace(weights, encoder=stage))
            # Behind its gate the encoder meets too few of these to show how alerts fall off.
            ungated = replace(stage, gate=np.full_like(gate, _HOPELESS))
            usual[:, ALERT] = read(replace(weights, encoder=ungated))[0][:, ALERT]
            stage = replace(stage, calibration=by_rates(stage.calibration, usual, languages, AIM_UNGATED))
        return Model(replace(weights, encoder=stage), panel.lists, card, recipe.encoder.adapter)
    return Model(weights, panel.lists, card)
