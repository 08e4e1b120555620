from hypothesis import given
from hypothesis import strategies as st
from nightlight.core.text import normalise
from nightlight.core.text.segment import segment


def test_a_mixed_message_becomes_words_with_their_parts_of_speech():
    assert segment("我喜欢音乐, feeling hopeless") == [
        ("我", "other"),
        ("喜欢", "verb"),
        ("音乐", "noun"),
        (",", None),
        ("feeling", "verb"),
        ("hopeless", "adjective"),
    ]


@given(st.text(st.sampled_from("我想死了好累 ab1.，😭\n") | st.characters()))
def test_the_words_make_up_the_whole_text(text):
    text = normalise(text)
    assert "".join(word.text for word in segment(text)) == "".join(text.split())
