from hypothesis import given
from hypothesis import strategies as st
from nightlight.core.detect.passages import cut, size


@given(
    st.lists(st.tuples(st.sampled_from(["word", "词语", "x" * 9]), st.sampled_from(" ,.。\n")), max_size=300)
)
def test_no_word_of_a_text_is_left_out_and_no_window_is_large(parts):
    words = [f"{word}{number}" for number, (word, _) in enumerate(parts)]
    windows, _ = cut(" ".join(word + mark for word, (_, mark) in zip(words, parts, strict=True)))
    assert all(size(window) <= 750 for window in windows)
    assert all(any(word in window for window in windows) for word in words)
