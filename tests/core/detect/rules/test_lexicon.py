import pytest
from nightlight.core.detect.rules import GROUPS, Rules
from nightlight.core.detect.rules.lexicon import load_terms
from nightlight.core.errors import ConfigError
from nightlight.core.text import normalise
from nightlight.lexicons import FOLDER


@pytest.fixture
def write(tmp_path):
    (tmp_path / "en").mkdir()

    def write(text, name="suicide", encoding="utf-8"):
        (tmp_path / "en" / f"{name}.txt").write_bytes(text.encode(encoding))
        return tmp_path

    return write


def cues(folder, text):
    return [cue.text for cue in Rules(folder).read(text).cues]


def test_choices_options_and_shorthands(write):
    write("<boat> = boat|ship", "shorthands")
    folder = write("== wish 7\n(sink|burn) [the] <boat>; all aboard  # a comment")
    assert cues(folder, "Burn ship, sink the boat, all aboard, a comment") == [
        "Burn ship",
        "sink the boat",
        "all aboard",
    ]


def test_a_gap_skips_a_few_words_but_no_negation_or_comma(write):
    folder = write("== wish 7\nsink ~ boat")
    assert cues(folder, "sink that old boat") == ["sink that old boat"]
    assert cues(folder, "sink no boat. sink, boat. sink one two three four boat") == []


def test_a_term_can_be_tied_to_the_edges_of_a_clause(write):
    folder = write("== wish 7\n^sink; boat$")
    assert cues(folder, "sink it, a boat") == ["sink", "boat"]
    assert cues(folder, "the sink has boat shapes") == []


def test_a_list_saved_by_notepad_with_a_chinese_keyboard_reads_the_same(write):
    folder = write("== wish 7\r\n（沉｜燒）船；Don’t Sail\r\n", encoding="utf-8-sig")
    assert cues(folder, "烧船, dont sail") == ["烧船", "dont sail"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sink", "line 1: put a heading"),
        ("== whish 7", "line 1: a heading is"),
        ("== wish", "give this heading its points"),
        ("== wish 7\n\n(sink|burn", r"line 3: a \) is missing"),
        ("== wish 7\nsink|burn", "no opening bracket"),
        ("== wish 7\n<raft>", "define <raft>"),
        ("== wish 7\n[sink]", "not optional"),
        ("== wish 7\n" + "(a|b|c|d)" * 7, "over 5,000 spellings"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, text, message):
    with pytest.raises(ConfigError, match=message):
        Rules(write(text))


def test_a_wrong_encoding_is_named(write):
    with pytest.raises(ConfigError, match="UTF-8"):
        Rules(write("== wish 7\n沉船", encoding="gbk"))


def test_a_misnamed_list_is_not_ignored(write):
    with pytest.raises(ConfigError, match="Name it one of"):
        Rules(write("== wish 7\nsink", "sucide"))


def test_the_digest_follows_terms_and_not_comments(write):
    digest = Rules(write("== wish 7\nsink")).digest
    assert Rules(write("# why\r\n== wish 7\r\nsink\r\n")).digest == digest
    assert Rules(write("== wish 6\nsink")).digest != digest


def test_every_shipped_spelling_can_match():
    terms = load_terms(FOLDER / "words")
    spellings = {spelling.strip("^$") for term in terms for part in term.parts for spelling in part}
    assert {term.group for term in terms} >= set(GROUPS)
    assert sorted(spelling for spelling in spellings if normalise(spelling) != spelling) == []
