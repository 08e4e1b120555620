from hypothesis import given, settings
from hypothesis import strategies as st
from nightlight.core.detect.rules.sieve import Sieve

parts = st.lists(st.integers(0, 9), min_size=1, max_size=4).map(tuple)


@settings(derandomize=True, max_examples=200)
@given(st.lists(parts, max_size=6), st.lists(parts, min_size=5, max_size=5), st.lists(st.integers(0, 4)))
def test_it_passes_exactly_when_every_part_of_some_term_is_there(terms, spellings, found):
    present = {part for spelling in found for part in spellings[spelling]}
    assert Sieve(terms, spellings).passes(found) == any(map(present.issuperset, terms))
