import pytest
from nightlight.core.assessment import Assessment, Cue, Level, Reason, Thresholds
from nightlight.core.detect.phrases import MAX_PHRASES, Phrases
from nightlight.core.detect.rules import Rules
from nightlight.core.errors import InputError, LimitError

QUIET = Assessment(Level.NONE, 0.01)
STRICTEST = Thresholds(distress=1, risk=1, urgent=1)


@pytest.mark.parametrize("level", [Level.DISTRESS, Level.RISK, Level.URGENT])
def test_an_added_phrase_gives_its_level_at_any_threshold(level):
    raised = Phrases({"last ferry": level}, []).apply("taking the ||LAST  Ferry|| soon", QUIET)
    assert raised.level == STRICTEST.level(raised.score, raised.distress, raised.urgency) == level
    assert raised.cues == (Cue("custom", 13, 24, "LAST  Ferry"),)
    assert raised.reasons == (Reason.CUSTOM_PHRASE,)


def test_a_phrase_never_lowers_an_assessment():
    urgent = Assessment(Level.URGENT, 0.9, 0.9, 0.8, (Cue("suicide", 0, 3, "kms"),), (Reason.PLAN,))
    after = Phrases({"ferry": Level.DISTRESS}, []).apply("kms ferry", urgent)
    assert (after.level, after.score, after.urgency) == (Level.URGENT, 0.9, 0.8)
    assert [cue.text for cue in after.cues] == ["kms", "ferry"]


def test_the_gravest_phrase_decides_in_either_script():
    phrases = Phrases({"看海": Level.DISTRESS, "最後一班車": Level.URGENT}, [])
    assert phrases.apply("去看海，坐最后一班车", QUIET).level == Level.URGENT


@pytest.mark.parametrize(("phrase", "text"), [("rope", "a trip to Europe"), ("天台", "今天台风来了")])
def test_a_phrase_does_not_match_inside_an_innocent_word(phrase, text):
    assert Phrases({phrase: Level.RISK}, []).apply(text, QUIET) is QUIET


def test_an_excused_phrase_is_blanked_and_the_rest_is_still_read():
    phrases = Phrases({}, ["Kill Myself Combo"])
    harmless, grave = "I will **kill myself** combo", "kill myself combo. I want to die"
    assert phrases.excuse(harmless) == "I will **" + " " * 19
    assert Rules.load().read(phrases.excuse(harmless)).risk < 0.3
    (cue,) = Rules.load().read(phrases.excuse(grave)).cues
    assert grave[cue.start : cue.end] == "want to die"


def test_empty_lists_change_nothing():
    phrases = Phrases({}, [])
    assert phrases.excuse("I want to die") == "I want to die"
    assert phrases.apply("I want to die", QUIET) is QUIET


def test_the_limits_are_named():
    full = {f"code {number} red": Level.RISK for number in range(MAX_PHRASES)}
    assert Phrases(full, []).apply("code 1999 red", QUIET).level == Level.RISK
    with pytest.raises(LimitError, match="2,000"):
        Phrases(full, ["one more"])
    with pytest.raises(LimitError, match="100 characters"):
        Phrases({}, ["x" * 101])
    with pytest.raises(InputError, match="needs words"):
        Phrases({"** \u200b": Level.RISK}, [])
