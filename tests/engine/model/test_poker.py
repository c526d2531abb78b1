import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise

import pytest
import treys

from dirtyaces_tui.engine.model.poker import best_poker, poker
from dirtyaces_tui.engine.public.faces import FACES, JOKER, STANDARD
from dirtyaces_tui.language.vocabulary import POKER_KINDS, SUITS

GROUP_KINDS = {
    (): "no_cards",
    (2,): "one_pair",
    (2, 2): "two_pair",
    (3,): "three_of_a_kind",
    (3, 2): "full_house",
    (4,): "four_of_a_kind",
    (5,): "five_of_a_kind",
}


class Card:
    """Equal only to itself, unlike a face."""

    def __init__(self, face):
        self.face, self.rank, self.suit, self.value = face, face.rank, face.suit, face.value


def faces(text):
    return tuple(FACES["JOKER" if code == "*" else code] for code in text.split())


def deal(generator, count, jokers):
    """Cards from a random part of many decks, so that rare kinds and duplicates are common."""
    suits = generator.sample(SUITS, generator.randint(1, 4))
    start, width = generator.randrange(13), generator.choice([2, 3, 5, 6, 8, 13, 13])
    pool = [face for face in STANDARD if face.suit in suits and (face.value - start) % 13 < width]
    if len(pool) >= count and generator.random() < 0.5:
        cards = generator.sample(pool, count - jokers)
    else:
        cards = generator.choices(pool, k=count - jokers)
    cards += [JOKER] * jokers
    generator.shuffle(cards)
    return cards


def plain_score(cards):
    """Every kind that natural cards make is listed, and the best is taken."""
    values = sorted((card.value for card in cards), reverse=True)
    counts = Counter(values)
    groups = tuple(sorted((count for count in counts.values() if count > 1), reverse=True))
    kind = "high_card" if cards and not groups else GROUP_KINDS[groups]
    made = [(kind, sorted(values, key=counts.get, reverse=True))]
    flush = len(cards) == 5 and len({card.suit for card in cards}) == 1
    if flush:
        made.append(("flush", values))
    run = [5, 4, 3, 2, 1] if values == [14, 5, 4, 3, 2] else values
    if len(counts) == 5 and run[0] - run[4] == 4:
        made.append(("straight_flush" if flush else "straight", run))
    return max((POKER_KINDS.index(kind), tuple(order)) for kind, order in made)


def brute_force(cards):
    """The best score with any face for each joker, and the suits of every way to reach it."""
    naturals = [card for card in cards if card is not JOKER]
    hands = [
        [*naturals, *stand_ins]
        for stand_ins in combinations_with_replacement(STANDARD, len(cards) - len(naturals))
    ]
    scores = [plain_score(hand) for hand in hands]
    best = kind, order = max(scores)
    if POKER_KINDS[kind] in ("straight", "flush", "straight_flush"):
        counted = range(15)
    else:
        counted = [value for value in order if order.count(value) > 1] or order[:1]
    suits = {
        card.suit
        for hand, score in zip(hands, scores, strict=True)
        for card in hand
        if score == best and card.value in counted
    }
    return best, tuple(suit for suit in SUITS if suit in suits)


def assert_same_order(pairs):
    for (score, strength), (next_score, next_strength) in pairwise(sorted(pairs)):
        assert strength == next_strength if score == next_score else strength < next_strength


def preference(cards):
    suits = [None, "clubs", "diamonds", "hearts", "spades"]
    heights = sorted(((card.value, suits.index(card.suit)) for card in cards), reverse=True)
    return poker(cards).strength, heights


def test_ordinary_hands_are_ordered_as_treys_orders_them():
    generator = random.Random(1)
    evaluator = treys.Evaluator()
    theirs = {
        face: treys.Card.new(face.code[:-1].replace("10", "T") + face.suit[0]) for face in STANDARD
    }
    hands = [generator.sample(STANDARD, 5) for _ in range(15_000)]
    hands += [hand for _ in range(5_000) if len(set(hand := deal(generator, 5, 0))) == 5]
    assert {poker(hand).kind for hand in hands} == set(POKER_KINDS[1:-1])
    assert_same_order(
        (-evaluator.evaluate([theirs[face] for face in hand], []), poker(hand).strength)
        for hand in hands
    )


def test_jokers_duplicates_and_short_hands_agree_with_brute_force():
    generator = random.Random(2)
    pairs = []
    for jokers, deals in ((0, 4_000), (1, 700), (2, 70), (3, 2)):
        for _ in range(deals):
            cards = deal(generator, generator.choice([5, generator.randint(jokers, 5)]), jokers)
            score, suits = brute_force(cards)
            hand = poker(cards)
            assert (hand.kind, hand.suits) == (POKER_KINDS[score[0]], suits), cards
            assert 0 <= hand.strength < 10**8
            pairs.append((score, hand.strength))
    assert {score[0] for score, _ in pairs} == set(range(len(POKER_KINDS)))
    assert_same_order(pairs)


def test_the_best_five_are_the_best_of_all_subsets_in_any_input_order():
    generator = random.Random(3)
    kinds = set()
    for _ in range(1_500):
        jokers = generator.choice([0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6])
        cards = deal(generator, generator.randint(jokers, 9), jokers)
        best = best_poker(cards)
        subsets = combinations(cards, min(5, len(cards)))
        assert preference(best) == max(map(preference, subsets)), cards
        assert Counter(best) <= Counter(cards)
        hand = poker(best)
        assert best[: len(hand.cards)] == hand.cards
        generator.shuffle(cards)
        assert best_poker(cards) == best
        kinds.add(hand.kind)
    assert kinds == set(POKER_KINDS)


@pytest.mark.parametrize(
    ("held", "kind", "combination", "suits"),
    [
        ("", "no_cards", "", ""),
        ("*", "high_card", "*", "hdcs"),
        ("3S KD 9C", "high_card", "KD", "d"),
        ("5H 6H 7H 8H", "high_card", "8H", "h"),
        ("QS KH AD 2C 3C", "high_card", "AD", "d"),
        ("AD 4H 4S 9C", "one_pair", "4S 4H", "hs"),
        ("4H 4H", "one_pair", "4H 4H", "h"),
        ("* 4H 9C", "one_pair", "9C *", "hdcs"),
        ("4H 4D 9D 9H AS", "two_pair", "9H 9D 4H 4D", "hd"),
        ("4H * 4D AS KS", "three_of_a_kind", "4H 4D *", "hdcs"),
        ("AS 2H 3H 4H 5H", "straight", "5H 4H 3H 2H AS", "hs"),
        ("5H 6H 7H 8S *", "straight", "* 8S 7H 6H 5H", "hdcs"),
        ("9H 9H 9H 4H 2H", "flush", "9H 9H 9H 4H 2H", "h"),
        ("AC 9C 4C 2C *", "flush", "AC * 9C 4C 2C", "c"),
        ("KH KH 3H 3H 3H", "full_house", "3H 3H 3H KH KH", "h"),
        ("KH KH 3H 3H *", "full_house", "KH KH * 3H 3H", "hdcs"),
        ("2H 9H * * *", "four_of_a_kind", "9H * * *", "hdcs"),
        ("5H 9H * * *", "straight_flush", "9H * * * 5H", "h"),
        ("7H 7H 7S 7S 7C", "five_of_a_kind", "7S 7S 7H 7H 7C", "hcs"),
        ("7H 7D 7S 7C *", "five_of_a_kind", "7S 7H 7D 7C *", "hdcs"),
    ],
)
def test_a_hand_names_its_kind_its_combination_and_their_suits(held, kind, combination, suits):
    hand = poker(faces(held))
    assert (hand.kind, hand.cards) == (kind, faces(combination))
    assert "".join(suit[0] for suit in hand.suits) == suits


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        pytest.param("2C", "", id="any card beats none"),
        pytest.param("9H 9D 2C", "9S 9C", id="a missing kicker loses"),
        pytest.param("9H 9D KC", "9S 9C QH JH 10H", id="one high kicker beats three low"),
        pytest.param("2H 3D 4C 5S 6S", "AH 2D 3C 4S 5S", id="a low Ace makes the least straight"),
        pytest.param("AH * 7H 4H 2H", "AS KS QS JS 9S", id="a joker doubles the Ace of a flush"),
        pytest.param("AH KH 7H 4H 2H", "QS QS JS JS 9S", id="pairs add nothing to a flush"),
        pytest.param("2H 2D 2C 2S *", "AS KS QS JS 10S", id="five of a kind beats a royal flush"),
    ],
)
def test_the_better_hand_is_stronger(winner, loser):
    assert poker(faces(winner)).strength > poker(faces(loser)).strength


@pytest.mark.parametrize("count", range(1, 6))
def test_jokers_alone_tie_with_as_many_aces(count):
    assert poker([JOKER] * count).strength == poker([FACES["AS"]] * count).strength


@pytest.mark.parametrize(
    ("held", "best"),
    [
        pytest.param("", "", id="nothing from nothing"),
        pytest.param("KS 2H AD 2C", "2H 2C AD KS", id="all of a short hand, kickers last"),
        pytest.param("9C 9H 4C 4H 3C 3H 2S", "9H 9C 4H 4C 3H", id="a third pair gives a kicker"),
        pytest.param("9C 9H 9S 4C 4H 4D", "9S 9H 9C 4H 4D", id="two threes make a full house"),
        pytest.param("AC AD KC QH JS 10S *", "AD KC QH JS 10S", id="a natural before a joker"),
        pytest.param("9C 8C 7C 6C 8S 7S 6S 5S *", "* 9C 8C 7C 6C", id="strength before suit"),
        pytest.param("AC KC QC JC KS QS JS 10S *", "AC KC QC JC *", id="rank before suit"),
        pytest.param("KD 9D 7D 4D KH 9H 7H 4H 2D 2H", "KH 9H 7H 4H 2H", id="suit last"),
        pytest.param("KS * * * * *", "* * * * *", id="five jokers are five Aces"),
    ],
)
def test_the_best_five_are_chosen_and_ordered(held, best):
    assert best_poker(faces(held)) == faces(best)


def test_the_best_five_of_four_decks_are_found():
    assert best_poker([*STANDARD, JOKER, JOKER] * 4) == faces("AS AS AS AS AH")


def test_the_very_cards_given_are_handed_back():
    # Twice, because the second time is answered from the cache.
    for _ in range(2):
        cards = [Card(face) for face in faces("9H 9H * KS 2C")]
        assert poker(cards).cards == tuple(cards[:3])
        assert best_poker(cards) == tuple(cards)


def test_six_cards_are_not_a_hand():
    with pytest.raises(ValueError, match="at most 5 cards"):
        poker(STANDARD[:6])


def test_a_hand_cannot_be_changed():
    with pytest.raises(AttributeError):
        poker([JOKER]).strength = 0
