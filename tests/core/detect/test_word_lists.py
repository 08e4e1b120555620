import pytest
from nightlight.core.detect.word_lists import parse_liwc, shipped_categories
from nightlight.core.errors import InputError

DICTIONARY = (
    "%\r\n01\tsad\r\n2\tdeath (Death)\r\n%\r\ncry\t1\r\ngriev*\t01\t2\r\n難過\t1\r\nlike\t(02 1)2/1\t1\r\n"
)


def names(lists, word):
    return {lists.names[number].split()[-1] for number in lists.holding(word)}


def test_a_liwc_dictionary_matches_words_endings_and_either_script():
    lists = parse_liwc(DICTIONARY)
    assert names(lists, "cry") == names(lists, "难过") == names(lists, "like") == {"sad"}
    assert names(lists, "grieving") == {"sad", "death"}
    assert names(lists, "crying") == names(lists, "grie") == set()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cry\t1\n", "not a LIWC dictionary"),
        ("%\nsad\n%\ncry\t1", "line 2"),
        ("%\n1 sad\n%\ncry\t7", "line 4.*category 7"),
        ("%\n1 sad\n%\n", "no words"),
    ],
)
def test_a_malformed_dictionary_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_liwc(text)


def test_each_of_our_71_categories_has_english_and_chinese_words():
    lists = shipped_categories().lists
    assert len(lists) == 71
    assert all({word.isascii() for word in words} == {True, False} for words in lists.values())
