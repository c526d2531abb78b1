"""Names and words are found as people type them."""

import pytest

from dirtyaces_tui.matching import folded


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("eloise", "Éloïse"),
        ("eloise", "E\u0301loi\u0308se"),
        ("O’Hara", "O'Hara"),
        ("o´hara", "O’Hara"),
        ("soren lukasz", "Søren\xa0Łukasz"),
        ("ayse isik", "Ayşe Işık"),
        ("ismet", "İsmet"),
        ("strasse", "Straße"),
        ("mary-jo", "Mary‑Jo"),
        ("ｂｏ", "Bo"),
        ("ελενη", "Ελένη"),
        ("nguyen", "Nguyễn"),
    ],
)
def test_a_keyboards_spelling_makes_no_difference(typed, written):
    assert folded(typed) == folded(written)


@pytest.mark.parametrize(("one", "other"), [("मीना", "मोना"), ("ハナ", "バナ"), ("мой", "мои")])
def test_a_mark_that_makes_another_letter_does(one, other):
    assert folded(one) != folded(other)
