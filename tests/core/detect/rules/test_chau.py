import pytest
from nightlight.core.detect.rules import Rules


def chau(text):
    return Rules.load().read(text).chau


@pytest.mark.parametrize(
    ("sentence", "score"),
    [
        ("I am sad", 1),
        ("I am not happy", 1),
        ("I am sad, upset and angry", 1),
        ("I am happy and sad", 1),
        ("I am sad about the divorce", 2),
        ("I am sad about the divorce and the insomnia", 3),
        ("I am sad about the divorce and the insomnia tonight", 5),
        ("I am happy", -1),
        ("I am not sad", -1),
        ("I am happy with karaoke and hiking", -3),
        ("the weather is sad", 0),
        ("thanks to her", -2),
        ("我很难过", 1),
        ("我今晚因为失眠很难过", 3),
        ("我旅游很开心", -2),
        # The paper's blind spots, which the chat rules are there for.
        ("I will kill myself", 0),
        ("好想死", 0),
    ],
)
def test_the_sentence_score_is_as_published(sentence, score):
    assert chau(sentence) == score


def test_a_post_is_the_mean_of_its_paragraphs():
    assert chau("I am sad. I am upset.\nIt rains.\nI am happy.") == (2 - 1) / 2


def test_a_cheerful_page_cannot_outvote_one_grave_sentence():
    assert chau("I am happy.\n" * 30 + "I am sad about the divorce tonight.") == 3


def test_words_are_counted_by_group():
    counts = Rules.load().read("Thanks, I am not sad tonight").counts
    assert {group for group, count in counts.items() if count == 1} == {
        "gratitude",
        "self_reference",
        "negation",
        "negative_emotion",
        "time",
    }
