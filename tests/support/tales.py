"""An evening of each game, with the prose that people write, for looking at screens."""

from tests.support.scenes import skip_to_phase
from tests.support.tables import best_move, do

MINUTE = 60


class Clock:
    """Stands in for the `time` module. It is a Friday evening, and barely moves unless told to."""

    def __init__(self):
        self.now = 1_772_827_200.0

    def time(self):
        self.now += 0.001
        return self.now


async def the_well(visits, clock):
    """Dirty Aces, for a Dealer and three: a scene is played, and comes to blows at the `yield`."""
    dee, ann, bo, cy = visits
    await do(dee, "/describe A dry county where water is money")
    for visit, name, aspects in (
        (ann, "Sister Calloway", ("Unshakeable faith", "A wicked past", "Never forgets a face")),
        (bo, "Big Tom Ox", ("Strong as a mule team", "Slow to anger", "Owes everybody")),
        (cy, "Wren Quill", ("No lock holds her", "Easy to overlook", "Cannot resist a dare")),
    ):
        await do(visit, f"/character {name}", *(f"/aspect {each}" for each in aspects))
    await skip_to_phase(visits, "story")
    await pin(
        dee, "The pump key", "Brass, a foot long. Krell wears it on his belt, even in church."
    )
    clock.now += 41 * MINUTE
    await do(
        dee,
        "/scene The pump house",
        "Noon. The queue for water runs twice round the square, and nobody in it is talking.",
        "/as Marshal Krell: Water's two scrip a cup. Three, for clergy.",
    )
    await do(
        ann,
        "I lower my hood and look at him for a long time. He has grown a beard since, and "
        "somebody has pinned a star on him, but I know that face.\n\n"
        "He was at the Abbey, the night it burned. He held the horses.\n\n"
        '"Three it is, Marshal," I say, and count them slowly into his hand.',
    )
    await do(cy, "/whisper Ann Keep him talking. I can reach that key.")
    await do(bo, "/ooc Oh no. @Ann, does Tom know about the Abbey?")
    yield
    await do(dee, "/conflict spades easy", "/as Marshal Krell: Whose hand is that on my belt?")
    await deal(dee, "Cy")
    await best_move([cy])
    await do(cy, "Mine. I smile up at him, and do not let go.")
    await deal(dee, "Ann")
    await do(dee, "He backhands Wren into the trough, and the shotgun swings round to the nun.")
    yield


async def the_ferry(visits, clock):
    """Dust Devils, for a Dealer and three: the same."""
    dee, ann, bo, cy = visits
    for visit, name in ((ann, "Mattie Crowe"), (bo, "Tobias Ash"), (cy, "Wen Shao")):
        await do(visit, f'/character title="{name}"')
    await do(dee, '/npc title="Judge Harrow"')
    await pin(dee, "The warrant", "Made out for Tobias, and signed the day before the killing.")
    clock.now += 25 * MINUTE
    await do(
        dee,
        "/scene The last ferry",
        "The river is up and brown as coffee. One lamp burns on the landing, and under it, on a "
        "kitchen chair, sits a man in a good coat.",
        "/as Judge Harrow: The boat takes two more. I count three of you.",
    )
    await do(
        ann,
        "I get down off the mare, so he can see that I am in no hurry.\n\n"
        "Eleven years I carried that man's verdicts out to the tree, and never once read one. "
        "Last week I read one.\n\n"
        '"Count again, Judge. Tobias is crossing, and you are getting out of that chair."',
    )
    await do(bo, "/me keeps both hands on the saddle horn, where everyone can see them shake.")
    await do(cy, "/ooc The landing, for anyone who is lost: https://maps.example/ferry")
    yield
    await do(dee, "/conflict mattie,tobias,judge guts,heart")
    await skip_to_phase(visits, "bidding")
    await do(dee, "/as Judge Harrow: I taught you to shoot, Mattie. I did not teach you all of it.")
    yield


async def deal(dealer, name):
    card = dealer.table.game.state.table.fields["options"].cards[0]
    await do(dealer, f"/deal {name} {card.face.code} !")


async def pin(visit, name, text):
    await do(visit, f"/entry {name}: {text}", f"/reveal {name}", f"/pin {name}")


TALES = {"dirty_aces": the_well, "dust_devils": the_ferry}
