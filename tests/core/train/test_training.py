from dataclasses import replace
from datetime import datetime
from random import Random

import numpy as np
import pytest
from nightlight.core import Detector, Level, Post
from nightlight.core.detect.stack import INPUTS, Calibration, Stack, sigmoid
from nightlight.core.train.calibration import by_rates
from nightlight.core.train.evaluation import assess, measure, splits
from nightlight.core.train.examples import Example, oversampled, targets_of
from nightlight.core.train.genetic import select_features
from nightlight.core.train.own_examples import own_examples
from nightlight.core.train.panel import Recipe
from nightlight.core.train.stacking import halfway
from nightlight.core.train.training import train

QUICK = Recipe(genetic=False)


@pytest.fixture(scope="module")
def examples():
    return [replace(example, group=None) for example in Random(0).sample(own_examples(), 600)]


def figures(model, examples):
    return measure([example.level for example in examples], assess(Detector(model), examples))


def test_a_model_learns_reloads_unchanged_and_depends_only_on_its_seed(examples, tmp_path):
    model = train(examples[:300], QUICK)
    assert figures(model, examples[300:])["f1"] > 0.75
    model.save(tmp_path / "first")
    train(examples[:300], QUICK).save(tmp_path / "second")
    posts = [example.post for example in examples[300:]]
    loaded = [Detector.load(tmp_path / name).assess_many(posts) for name in ("first", "second")]
    assert loaded[0] == loaded[1] == Detector(model).assess_many(posts)


def test_posting_time_is_learned_where_the_rows_have_it(examples):
    night, noon = datetime.fromisoformat("2026-03-01 02:00"), datetime.fromisoformat("2026-03-01 12:00")
    harmless = [example.post.text for example in examples if example.level == Level.NONE]
    rows = [
        Example(Post(text, night), Level.RISK) if number % 2 else Example(Post(text, noon), Level.NONE)
        for number, text in enumerate(harmless[:160])
    ]
    assert figures(train(rows[:120], QUICK), rows[120:])["f1"] > 0.9


def test_without_urgent_rows_the_rules_decide_what_is_urgent(examples):
    rows = [example for example in examples[:250] if example.level in (Level.NONE, Level.RISK)]
    found = Detector(train(rows, QUICK)).assess("I'm going to kill myself tonight, the note is written")
    assert found.level == Level.URGENT


def test_urgency_is_learned_from_a_common_word_among_rare_ones(examples):
    alerts = [one.post.text for one in examples if one.level == Level.RISK][:100]
    rows = [
        Example(
            Post(f"{text} {'kettle' if number % 2 else 'ladder'}"), (Level.RISK, Level.URGENT)[number % 2]
        )
        for number, text in enumerate(alerts)
    ]
    found = assess(Detector(train(rows[:70], QUICK)), rows[70:])
    assert [one.urgency >= 0.5 for one in found] == [row.level == Level.URGENT for row in rows[70:]]


def test_a_file_of_alerts_alone_does_not_make_everything_an_alert(examples):
    model = train([example for example in examples if example.level.alerts][:100], QUICK)
    assert model.card["borrowed"] > 0
    assert Detector(model).assess("anyone up for a game after dinner").level == Level.NONE


def test_an_author_is_never_on_both_sides_of_a_fold(examples):
    rows = [
        replace(one, post=Post(one.post.text, user=f"u{n // 2}"), group=None)
        for n, one in enumerate(examples[:200])
    ]
    tested = []
    for training, places in splits(rows, 4, seed=0):
        assert not {one.post.user for one in training} & {rows[place].post.user for place in places}
        tested += places
    assert sorted(tested) == list(range(200))


def test_the_rare_class_is_repeated_to_half_the_common_one():
    rows = [Example(Post("…"), level) for level in [Level.RISK] * 10 + [Level.NONE] * 100]
    counts = oversampled(targets_of(rows), seed=0)[:, 0]
    assert counts.tolist() == [5] * 10 + [1] * 100


def test_the_genetic_algorithm_keeps_the_telling_features_and_drops_noise():
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 40))
    labels = features[:, :3].sum(axis=1) > 0
    chosen = select_features(features, labels, seed=1)
    assert chosen[:3].all()
    assert chosen[3:].sum() < 25
    assert (chosen == select_features(features, labels, seed=1)).all()


def test_halfway_between_two_stacks_gives_the_mean_of_their_log_odds():
    random = np.random.default_rng(0)
    one, other = (
        Stack(np.array(INPUTS), random.normal(size=(2, 3, len(INPUTS))), random.normal(size=(2, 3)))
        for _ in "12"
    )
    inputs = random.normal(size=len(INPUTS))
    mean = (one.logits(inputs, 1) + other.logits(inputs, 1)) / 2
    assert halfway(one, other).logits(inputs, 1) == pytest.approx(mean)


def test_presets_calibrated_on_ordinary_chat_keep_their_rates_on_more_of_it():
    seen, unseen = np.split(np.random.default_rng(0).logistic(-7, size=(220_000, 3)), [20_000])
    fallback = Calibration(np.tile([-1.0, 0, 1], (2, 3, 1)))
    calibration = by_rates(fallback, seen, np.zeros(len(seen), int))
    scores = np.array([sigmoid(calibration.logits(raw, 0)[0]) for raw in unseen[unseen[:, 0] > -3]])
    for threshold, rate in {0.7: 3, 0.5: 10, 0.3: 30}.items():
        assert rate / 4 < 10_000 * (scores >= threshold).sum() / len(unseen) <= rate


def test_a_clump_of_alarming_rows_in_ordinary_chat_cannot_break_a_stated_rate():
    seen = np.random.default_rng(0).logistic(-9, 0.3, size=(10_000, 3))
    seen[:14] = np.linspace(3, 4, 14)[:, None]
    calibration = by_rates(Calibration(np.tile([-1.0, 0, 1], (2, 3, 1))), seen, np.zeros(len(seen), int))
    assert sum(calibration.logits(raw, 0)[0] >= 0 for raw in seen) == 10
