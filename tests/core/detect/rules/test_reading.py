from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nightlight.core.assessment import MAX_TEXT_LENGTH, Level, Reason, Thresholds
from nightlight.core.detect.rules import FEATURES, GROUPS, Rules
from nightlight.core.text import normalise
from nightlight.lexicons import FOLDER
from opencc import OpenCC

ORDINARY = (
    "The bus was late, so we played a game and had pizza. I feel a bit sad that it rained. 今天的午饭不错。"
)
WORDS = [
    "i",
    "she",
    "not",
    "want to",
    "die",
    "sad",
    "alone",
    "hate",
    "lol",
    "tonight",
    "kms",
    "我",
    "想",
    "死",
]


def read(text):
    return Rules.load().read(text)


def level(text):
    reading = read(text)
    return Thresholds().level(reading.risk, reading.distress, reading.urgency)


def feature(text, name):
    return read(text).features[FEATURES.index(name)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", Level.NONE),
        ("see you at the station at six", Level.NONE),
        ("I feel so worthless these days", Level.DISTRESS),
        ("最近真的撑不下去了", Level.DISTRESS),
        ("真係頂唔住喇", Level.DISTRESS),
        ("honestly I just want to die", Level.RISK),
        ("everyone would be better off without me", Level.RISK),
        ("been cutting myself since spring", Level.RISK),
        ("好想死", Level.RISK),
        ("我又忍不住自残", Level.RISK),
        ("成日諗住自殺", Level.RISK),
        ("最近 really 好想 die", Level.RISK),
        ("i w4nt to ||d i e||", Level.RISK),
        ("I am going to kill myself tonight", Level.URGENT),
        ("just swallowed all of my pills", Level.URGENT),
        ("遗书已经写好，今晚就去跳楼", Level.URGENT),
        ("再見了，這個世界", Level.URGENT),
    ],
)
def test_each_level_in_each_language(text, expected):
    assert level(text) == expected


@pytest.mark.parametrize(
    ("rule", "alerting", "quiet"),
    [
        ("negation", "I want to die", "I don't want to die"),
        ("negation", "why did I not kill myself", "I did not kill myself"),
        ("negation", "not a single day goes by where I don't want to die", "most days I don't want to die"),
        ("negation", "我想自杀", "我从来没想过自杀"),
        ("other_person", "I have been suicidal", "my cousin has been suicidal"),
        ("other_person", "我不想活了", "她不想活了"),
        ("past", "I feel suicidal", "I used to feel suicidal, but I am doing much better now"),
        ("past", "我想死", "我以前想死，现在好多了"),
        ("hyperbole", "I want to die", "so embarrassing, I want to die lol"),
        ("hyperbole", "真的想死", "热得想死"),
        ("games", "I will kill myself", "I will kill myself to respawn"),
        ("media", "thoughts of suicide", "the novel is full of thoughts of suicide"),
        ("quotation", "我想死", "在读《我想死》"),
        ("supporting", "having suicidal thoughts", "call the helpline when having suicidal thoughts"),
        ("reunion", "我要走了，大家再见", "我要走了，大家再见，明天见"),
        ("outing", "木炭买好了", "木炭买好了，周末烧烤"),
        ("small_talk", "生不如死", "这双鞋磨脚，生不如死，明天换一双"),
        ("idiom", "I want to die", "I want to die laughing"),
        ("idiom", "我好想死", "我好想死你们"),
    ],
)
def test_a_rule_explains_a_cue_away(rule, alerting, quiet):
    assert level(alerting).alerts
    assert not level(quiet).alerts
    assert feature(quiet, f"rule:{rule}") < 0


def test_a_sign_off_takes_nothing_from_a_stated_plan():
    assert feature("im going to kill myself tonight, see you later", "rule:reunion") == 0


@pytest.mark.parametrize(
    ("rule", "weaker", "stronger"),
    [
        ("writer", "hopeless", "I am left hopeless"),
        ("dropped_pronoun", "such a long wet grey week means wanting to die", "wanting to die"),
        ("earnest", "I want to die lol", "I want to die lol, not joking"),
        ("longing", "死亡", "死亡让人羡慕"),
        ("timing", "跳河", "跳河，明晚"),
        ("parting", "sitting on the bridge eating lunch, bye", "sitting on the bridge rn, bye guys"),
        ("parting", "站在天台上晒被子，拜拜", "站在天台上了，再见"),
    ],
)
def test_a_rule_adds_weight(rule, weaker, stronger):
    assert read(stronger).risk > read(weaker).risk
    assert feature(stronger, f"rule:{rule}") > 0


def test_supposing_and_reporting_take_weight_away():
    assert feature("what if I want to die", "rule:supposition") < 0
    report = "over the last ten years the towns along the northern coast saw far more suicide than the south"
    assert feature(report, "rule:impersonal") < 0
    assert not level(report).alerts


@pytest.mark.parametrize(
    "text",
    [
        "I can't stop thinking about killing myself",
        "trying so hard not to kill myself",
        "没有一天不想死",
        "I lost my dog and just want to die",
        "爸妈天天吵架，真的好想死",
        "does anyone else want to die?",
        "I used to be fine but I feel suicidal again",
        "the worst days are the ones when you want to die and still have to smile at work",
        "I told the doctor I am not suicidal, which was a lie",
        "my boss shouted again and I want to die",
        "哥哥，欠你的只能来世再还",
    ],
)
def test_a_rule_does_not_reach_too_far(text):
    assert level(text).alerts


@pytest.mark.parametrize(
    "text",
    ["I studied the diet of soldiers", "I ran 12 kms", "my skills myself", "礼物来自杀手", "今天台风好大"],
)
def test_nothing_matches_inside_an_innocent_word(text):
    assert read(text).cues == ()


def test_cues_point_at_what_was_typed():
    text = "ok 🙂 so… I **wanna** diiie，真的 好想 死"
    cues = read(text).cues
    assert [cue.text for cue in cues] == ["wanna** diiie", "好想 死"]
    assert all(text[cue.start : cue.end] == cue.text and cue.group == "suicide" for cue in cues)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("well I really just can't fucking stay alive", "can't fucking stay alive"),
        ("I actually wish that I honestly was never born", "wish that I honestly was never born"),
        ("其实我不想真的活下去", "不想真的活下去"),
    ],
)
def test_a_filler_does_not_break_a_phrase(text, phrase):
    assert level(text).alerts
    assert Rules.load().holds_cue(normalise(text))
    assert phrase in [cue.text for cue in read(text).cues]


def test_a_vague_act_alerts_only_beside_despair():
    assert level("I am going to do it") == Level.NONE
    assert level("I can't take this anymore. I am going to do it").alerts


def test_reasons_name_the_plan_and_the_time():
    assert {Reason.PLAN, Reason.TIME} <= set(read("I am going to end my life tomorrow").reasons)
    assert read("I am such a burden").reasons == (Reason.BURDEN,)


def test_distress_alone_never_alerts():
    assert (
        level("I am worthless. I hate myself. Nobody cares about me. I can't go on. " * 20) == Level.DISTRESS
    )


@pytest.mark.parametrize("disclosure", ["I want to die.", "好想死。"])
def test_a_buried_disclosure_alerts(disclosure):
    assert level(ORDINARY * 30 + disclosure + ORDINARY * 30).alerts


def test_a_disclosure_alerts_amid_shop_talk_with_no_punctuation():
    talk = "he said the server needs a reboot after the install " * 50
    assert level(talk + "i want to die " + talk).alerts


def test_a_lone_hint_in_a_long_text_stays_quiet():
    hint = "我每天都写遗嘱草稿。"
    assert level(hint).alerts
    assert not level("今天的午饭不错。" * 300 + hint).alerts


def test_the_longest_ordinary_text_does_not_pile_up():
    assert read((ORDINARY * 3000)[:MAX_TEXT_LENGTH]).risk <= read(ORDINARY * 2).risk + 0.05


def test_traditional_and_simplified_get_one_level():
    converter = OpenCC("s2tw")
    rows = [
        row for path in FOLDER.glob("examples/zh-chat/*.tsv") for row in path.read_text("utf-8").splitlines()
    ]
    texts = [row.partition("\t")[2] for row in rows]
    assert len(texts) > 1000
    assert [text for text in texts if level(converter.convert(text)) != level(text)] == []


def test_threads_share_the_rules():
    texts = ["I want to die", "午饭吃什么", "遗书写好了"] * 50
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, texts)) == list(map(read, texts))


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.one_of(st.text(max_size=80), st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)))
def test_any_text_gets_a_well_formed_reading_that_the_gate_agrees_with(text):
    reading = read(text)
    assert all(0 <= score <= 1 for score in (reading.risk, reading.distress, reading.urgency))
    assert len(reading.features) == len(FEATURES)
    assert all(-1 <= value <= 1 for value in reading.features)
    assert tuple(reading.counts) == GROUPS
    assert all(cue.text == text[cue.start : cue.end] != "" for cue in reading.cues)
    assert Rules.load().holds_cue(normalise(text)) or (reading.risk < 0.3 and reading.distress < 0.5)


def test_the_gate_lets_suicide_cues_through_and_not_pronouns():
    assert Rules.load().holds_cue(normalise("she is not suicidal"))
    assert not Rules.load().holds_cue(normalise("I don't think my phone will die today"))
