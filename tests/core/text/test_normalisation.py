import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nightlight.core.text import Spans, normalise, split_sentences
from opencc import OpenCC

PIECES = [
    *("i", "die", "kill", "k1ll", "diiie", "d i e", "想", "死", "活著", "ｄｉｅ", "ﬁ", "İ", "é", "😭", "💀"),
    *(" ", "  ", "\n", "\u200b", "*", "**", "||", "_", ".", "。", "'", "[", "](https://a.example/b)", "<b>"),
    *("&amp;", "&#39;", "&nbsp;", "&#x6b7b;"),
]
texts = st.one_of(st.text(max_size=60), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("I can’t", "i cant"),
        ("ｗａｎｔ　ｔｏ　ｄｉｅ", "want to die"),
        ("𝐰𝐚𝐧𝐭 to díe", "want to die"),
        ("su\u200bici\u00adde", "suicide"),
        ("suiсidе", "suicide"),
        ("||kill|| **my**self", "kill myself"),
        ("<tg-spoiler>kms</tg-spoiler>", "kms"),
        ("don&#39;t want&nbsp;to li&amp;#x200B;ve &lt;/3", "dont want to live </3"),
        ("<@123456> hi <:sad_cat:987>", " hi "),
        ("[want to die](https://a.example/x)", "want to die"),
        ("see https://a.example/suicide now", "see now"),
        ("diiiiie", "die"),
        ("killlll myseeeelf", "kill myself"),
        ("k i l l m y s e l f", "kill myself"),
        ("s.u.i.c.i.d.e", "suicide"),
        ("k1ll k*ll su!c1d3 $uicide", "kill kill suicide suicide"),
        ("want👏to👏die", "want to die"),
        ("我 想 死", "我想死"),
        ("自/殺", "自杀"),
        ("想😭死", "想死"),
        ("想si，又ge腕了", "想死,又割腕了"),
        ("好想 die", "好想die"),
        ("為什麼還活著", "为什么还活着"),
    ],
)
def test_a_disguise_is_seen_through(typed, read):
    assert normalise(typed) == read


@pytest.mark.parametrize(
    "text", ["mp3 b2b win10", "good food", "help me!", "思想 死板", "die 😂 ok", "1000", "si, ge", "r&d; q&a"]
)
def test_plain_text_is_left_alone(text):
    assert normalise(text) == text


@pytest.mark.parametrize("script", ["s2t", "s2tw", "s2hk"])
def test_traditional_and_simplified_fold_to_one_form(script):
    simplified = "为什么我这么没用，心里难过，活着好累，怎么办，想跳楼，写了遗书，吃药以后说再见，着急干什么"
    assert normalise(OpenCC(script).convert(simplified)) == normalise(simplified)


@seeded
@given(texts)
def test_every_character_leads_back_into_the_original_in_order(text):
    spans = Spans(text)
    origins = [spans.original(at, at + 1) for at in range(len(normalise(text)))]
    assert all(0 <= start < end <= len(text) for start, end in origins)
    assert origins == sorted(origins)


@seeded
@given(texts, texts)
def test_a_word_is_found_where_it_was_typed(before, after):
    text = f"{before}\n。Ｘ龘Ｘ。\n{after}"
    start = normalise(text).index("。x龘x。") + 1
    assert text[slice(*Spans(text).original(start, start + 3))] == "Ｘ龘Ｘ"


@seeded
@given(texts, st.integers(0, 60), st.sampled_from("\u200b\u200d\u2060\ufeff\u00ad"))
def test_an_invisible_character_changes_nothing(text, at, invisible):
    assert normalise(text[:at] + invisible + text[at:]) == normalise(text)


def test_a_broken_surrogate_is_dropped():
    assert normalise("d\ud800ie") == "die"


def test_sentences_end_at_marks_and_line_breaks_but_not_inside_numbers():
    text = "It is 3.5 km. Really?!\n好累。睡了"
    assert [text[start:end] for start, end in split_sentences(text)] == [
        "It is 3.5 km.",
        "Really?!",
        "好累。",
        "睡了",
    ]


@seeded
@given(texts)
def test_sentences_lose_no_letter(text):
    kept = "".join(text[start:end] for start, end in split_sentences(text))
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
