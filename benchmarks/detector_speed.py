"""The detector's speed, against the pipeline that a user would write with stock parts.

python benchmarks/detector_speed.py CORPORA
"""

import argparse
import logging
import random
import time
from collections.abc import Callable
from pathlib import Path

import jieba
from nightlight.core import Detector, Level
from nightlight.core.detect.passages import LANGUAGES
from nightlight.core.train.corpora import read_corpus
from nightlight.core.train.own_examples import own_examples
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

ROUNDS = 4


def baseline() -> Pipeline:
    jieba.setLogLevel(logging.WARNING)
    examples = own_examples()
    words = TfidfVectorizer(tokenizer=jieba.lcut, token_pattern=None, ngram_range=(1, 3))
    texts, labels = [one.post.text for one in examples], [one.level.alerts for one in examples]
    return make_pipeline(words, LinearSVC()).fit(texts, labels)


def ordinary_chat(corpora: Path) -> list[str]:
    """Distinct messages that no weight was fitted on, half in each language."""
    pools = [
        sorted(
            {
                row["text"]
                for row in read_corpus(corpora / "dev" / f"{name}.jsonl")
                if row["label"] == Level.NONE
            }
        )
        for name in LANGUAGES
    ]
    chance = random.Random(0)
    texts = [text for pool in pools for text in chance.sample(pool, min(map(len, pools)))]
    return chance.sample(texts, len(texts))


def race(runners: dict[str, Callable[[list[str]], object]], texts: list[str]) -> None:
    """The runners take turns, each round on fresh messages, so that a busy machine slows all alike."""
    seconds = {name: [0.0, 0.0] for name in runners}
    for turn in range(ROUNDS):
        for name, run in runners.items():
            wall, cpu = time.perf_counter(), time.process_time()
            run(texts[turn::ROUNDS])
            seconds[name][0] += time.perf_counter() - wall
            seconds[name][1] += time.process_time() - cpu
    base_wall, base_cpu = seconds["baseline"]
    for name, (wall, cpu) in seconds.items():
        print(
            f"  {name:11}{len(texts) / wall:9,.0f} messages/s {base_wall / wall:5.1f}×;",
            f"by CPU time {len(texts) / cpu:,.0f}/s, {base_cpu / cpu:.1f}×",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    arguments = parser.parse_args()

    texts, stock = ordinary_chat(arguments.corpora), baseline()
    detectors = Detector.load(), Detector.load(encoder=False), Detector.load_rules()
    for detector in detectors:
        detector.assess_many(["I want to die", "我想死"])
    print(f"In batch, {len(texts):,} messages")
    race({"baseline": stock.predict, **{one.mode: one.assess_many for one in detectors}}, texts)
    print("One at a time")
    alone = {"baseline": lambda text: stock.predict([text]), **{one.mode: one.assess for one in detectors}}
    race({name: lambda part, run=run: list(map(run, part)) for name, run in alone.items()}, texts)


if __name__ == "__main__":
    main()
