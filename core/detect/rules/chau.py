"""The sentence score of Chau et al. (2020), as published, and our score for a whole post."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from .scene import Scene
from .terms import GROUPS, Match


def score_sentence(counts: Mapping[str, int]) -> int:
    """Above zero means distress. `counts` gives the sentence's number of words in each group."""
    has = {group for group, count in counts.items() if count}
    positive, negative, negated = "positive_emotion" in has, "negative_emotion" in has, "negation" in has
    if "self_reference" not in has or not (positive or negative):
        return -counts.get("references", 0) - counts.get("gratitude", 0)
    if positive if negated else negative:
        dangers = counts.get("risk_factors", 0) + counts.get("suicide", 0)
        return 1 + dangers * (2 if "time" in has else 1)
    return -1 - counts.get("leisure", 0)


def group_words(matches: list[Match]) -> list[Match]:
    """The words of the ten groups, each counted once however many terms of its group it matches."""
    reached = dict.fromkeys(GROUPS, 0)
    words = []
    for match in matches:
        group = match.term.group
        if group in reached and match.start >= reached[group]:
            reached[group] = match.end
            if match.term.kind != "not_negating":
                words.append(match)
    return words


def score_post(scene: Scene, words: list[Match]) -> float:
    """The mean of the paragraphs' sums, over those that say anything; the gravest sentence if that is more.

    So a cheerful page cannot outvote one grave sentence, and length alone adds nothing.
    """
    starts = [start for start, _ in scene.sentences]
    paragraphs: Counter[int] = Counter()
    paragraph = read = gravest = 0
    for _, inside in groupby(words, lambda word: bisect_right(starts, word.start)):
        sentence = list(inside)
        paragraph += scene.text.count("\n", read, sentence[0].start)
        read = sentence[0].start
        if score := score_sentence(Counter(word.term.group for word in sentence)):
            paragraphs[paragraph] += score
            gravest = max(gravest, score)
    mean = paragraphs.total() / len(paragraphs) if paragraphs else 0.0
    return max(mean, gravest) if gravest > 1 else mean
