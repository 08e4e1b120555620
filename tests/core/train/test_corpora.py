import json

import pytest
from nightlight.core import Level
from nightlight.core.errors import InputError
from nightlight.core.train.corpora import dev_rows
from nightlight.core.train.own_examples import own_examples
from nightlight.core.train.shipped import shipped_examples


def test_our_own_examples_are_well_formed_and_cover_both_languages():
    examples = own_examples()
    english = sum(example.post.text.isascii() for example in examples)
    assert english >= 4_000
    assert len(examples) - english >= 6_000
    assert {example.level for example in examples} == set(Level)


def test_the_halves_of_a_development_file_share_no_row(tmp_path):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev" / "en.jsonl").write_text("\n".join(json.dumps({"text": f"row {n}"}) for n in range(40)))
    halves = [{row["text"] for row in dev_rows(tmp_path, "en", reserved=side)} for side in (False, True)]
    assert all(halves)
    assert len(halves[0]) + len(halves[1]) == len(halves[0] | halves[1]) == 40


def test_a_wrong_corpora_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cssrs\.jsonl"):
        shipped_examples(tmp_path)
