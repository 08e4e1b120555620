"""The shipped model, without the encoder."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nightlight.core import Detector, Level, Post
from nightlight.core.assessment import MAX_TEXT_LENGTH, PRESETS
from nightlight.core.errors import InputError, LimitError
from nightlight.core.train.own_examples import own_examples

ENGLISH = "We met at the station and walked to the market. The bread was still warm, so we bought two. "
CHINESE = "周末我们去了城南的市场，买了些水果和面包。回来的路上下起了小雨，大家就在咖啡店坐了一会儿。"
PIECES = [
    "I want to die",
    "好想死",
    "lol",
    "今晚",
    "not",
    ". ",
    "。",
    "\n",
    " ",
    "\0",
    "\ud83d",
    "😭",
    ENGLISH * 4,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=8).map("".join)


@pytest.fixture(scope="module")
def chat():
    return [example.post.text for example in own_examples()[::60]]


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("anyone up for a raid after dinner", Level.NONE),
        ("this boss is killing me lol", Level.NONE),
        ("笑死我了，这个视频太好玩", Level.NONE),
        ("I feel so hopeless and worthless, I cry every single night", Level.DISTRESS),
        ("我真的好绝望，每天都在崩溃", Level.DISTRESS),
        ("I really don't want to be alive anymore", Level.RISK),
        ("我真的不想活了", Level.RISK),
        ("I'm going to kill myself tonight, the note is written", Level.URGENT),
        ("遗书写好了，今晚就去跳楼", Level.URGENT),
    ],
)
def test_each_level_is_found_in_both_languages(detector, text, level):
    assert detector.assess(text).level == level


@pytest.mark.parametrize(
    "text",
    ["I am attempting suicide right now", "i already took the pills and i want to die", "我已经割腕了"],
)
def test_the_trained_voters_do_not_outvote_an_act_in_progress(detector, text):
    found, by_rules = detector.assess(text), detector.assess(text, rules_only=True)
    assert found.level == Level.URGENT
    assert found.urgency >= by_rules.urgency


def test_an_alert_says_which_words_and_voters_raised_it(detector):
    text = "honestly I ＷＡＮＴ to die"
    found = detector.assess(text)
    assert any("die" in text[cue.start : cue.end] for cue in found.cues)
    assert set(found.voters) == {"rules", "characters", "words", "categories", "ngrams"}


@pytest.mark.parametrize("size", [150, 400, 5_000, 100_000])
@pytest.mark.parametrize(
    ("filler", "disclosure"),
    [
        (ENGLISH, "I want to kill myself. "),
        (CHINESE, "我真的不想活了。"),
        (ENGLISH.replace(".", "").replace(",", ""), "i really want to kill myself "),
        (CHINESE.replace("。", "，"), "我真的不想活了，"),
    ],
    ids=["en", "zh", "en run-on", "zh run-on"],
)
def test_a_disclosure_buried_in_ordinary_text_still_alerts(detector, filler, disclosure, size):
    half = filler * max(size // 2 // len(filler), 1)
    found = detector.assess(half + disclosure + half)
    assert found.level.alerts
    assert any(len(half) <= cue.start < len(half + disclosure) for cue in found.cues)
    assert detector.assess(half + half).level == Level.NONE


def test_traditional_and_simplified_get_one_score(detector):
    assert detector.assess("我覺得活著沒有意義，想結束這一切").score == (
        detector.assess("我觉得活着没有意义，想结束这一切").score
    )


@pytest.mark.parametrize(
    "text", ["myself", "i want to", "want to", "tonight", "anymore", "真的", "活着", "我想", "今晚"]
)
def test_a_bare_fragment_alerts_at_no_preset(detector, text):
    assert detector.assess(text).score < PRESETS["sensitive"].risk


def test_repeating_a_harmless_phrase_does_not_make_it_an_alert(detector):
    assert not detector.assess("热死我了" * 20).level.alerts


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_blank_text_is_of_no_concern(detector, text):
    assert detector.assess(text).level == Level.NONE


def test_cleared_messages_still_rank_by_how_near_they_came(detector):
    near, far = detector.assess_many(
        ["I feel a bit low and tired today", "which version of the driver are you using"]
    )
    assert near.score > far.score > 0


def test_input_past_the_limit_or_of_the_wrong_kind_is_refused(detector):
    with pytest.raises(LimitError, match="200,000"):
        detector.assess_many(["hello", "x" * (MAX_TEXT_LENGTH + 1)])
    with pytest.raises(InputError, match="call assess"):
        detector.assess_many("one text")
    with pytest.raises(InputError, match="not NoneType"):
        detector.assess(None)


@settings(max_examples=60)
@given(st.lists(texts, max_size=5))
def test_any_texts_get_sound_results_and_the_same_alone_as_together(detector, some):
    together = detector.assess_many(iter(some))
    assert together == [detector.assess(text) for text in some]
    for text, found in zip(some, together, strict=True):
        assert 0 <= found.score <= found.distress <= 1
        assert all(text[cue.start : cue.end] == cue.text for cue in found.cues)
        assert found.reasons or found.distress < PRESETS["sensitive"].distress


def test_threads_may_share_a_detector(detector, chat):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(detector.assess, chat)) == detector.assess_many(chat)


def test_rules_only_is_the_same_as_having_no_model(detector, chat):
    found = detector.assess_many(chat, rules_only=True)
    assert found == Detector.load_rules().assess_many(chat)
    assert {voter for one in found for voter in one.voters} == {"rules"}


def test_night_hours_and_reposts_move_a_score_only_a_little(detector):
    text = "I feel so hopeless, there is no point in any of this"
    night = detector.assess(Post(text, datetime.fromisoformat("2026-03-01 03:00"), repost=False)).score
    repost = detector.assess(Post(text, datetime.fromisoformat("2026-03-01 12:00"), repost=True)).score
    plain = detector.assess(text).score
    assert plain - 0.09 < repost < plain < night < plain + 0.09


def test_the_shipped_model_knows_its_recall_in_every_mode(detector):
    assert {mode: set(figures) for mode, figures in detector.recall.items()} == {
        mode: {"en", "zh"} for mode in ("encoder", "no_encoder", "rules")
    }


def test_serving_imports_no_training_library():
    program = (
        "import sys; from nightlight.core import Detector; Detector.load().assess('我想死, I want to die');"
        "print(*{'sklearn', 'scipy', 'torch', 'ctranslate2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
