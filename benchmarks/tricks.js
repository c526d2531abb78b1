// tests/games/tricks.rules for boardgame.io, played by bots that pick any legal card.
// NODE_ENV=production node tricks.js RUNS
const { Client } = require("boardgame.io/client");
const { INVALID_MOVE } = require("boardgame.io/core");

const SEATS = [0, 1, 2, 3];
const DECK = Array.from({ length: 52 }, (_, card) => card);
const suitOf = (card) => Math.floor(card / 13);

function playable(G, seat) {
  const following = G.hands[seat].filter((card) => suitOf(card) === G.led);
  return following.length ? following : G.hands[seat];
}

function takeTrick(G) {
  const strength = (seat) => (suitOf(G.played[seat]) === G.led ? G.played[seat] : -1);
  const winner = SEATS.reduce((best, seat) => (strength(seat) > strength(best) ? seat : best));
  G.tricks[winner] += 1;
  G.turn = winner;
  G.led = null;
  G.taken.push(...G.played);
  G.played = SEATS.map(() => null);
}

const tricks = {
  setup({ random }) {
    const stock = random.Shuffle(DECK);
    return {
      hands: SEATS.map((seat) => stock.slice(13 * seat, 13 * seat + 13)),
      played: SEATS.map(() => null),
      tricks: SEATS.map(() => 0),
      taken: [],
      turn: 0,
      led: null,
    };
  },
  moves: {
    play({ G, ctx }, card) {
      const seat = Number(ctx.currentPlayer);
      if (!playable(G, seat).includes(card)) return INVALID_MOVE;
      G.hands[seat].splice(G.hands[seat].indexOf(card), 1);
      G.played[seat] = card;
      G.led ??= suitOf(card);
      G.turn = (seat + 1) % SEATS.length;
      if (G.played[G.turn] !== null) takeTrick(G);
    },
  },
  turn: { maxMoves: 1, order: { first: () => 0, next: ({ G }) => G.turn } },
  endIf({ G }) {
    if (G.taken.length < DECK.length) return undefined;
    return { winners: SEATS.filter((seat) => G.tricks[seat] === Math.max(...G.tricks)) };
  },
  // A simulation takes nothing back, so it is spared the cost.
  disableUndo: true,
};

function playOut(seed) {
  const client = Client({ game: { ...tricks, seed }, numPlayers: SEATS.length, debug: false });
  client.start();
  let moves = 0;
  for (let state = client.getState(); !state.ctx.gameover; state = client.getState()) {
    const cards = playable(state.G, Number(state.ctx.currentPlayer));
    client.moves.play(cards[Math.floor(Math.random() * cards.length)]);
    if (++moves > DECK.length) throw new Error("A move was refused.");
  }
  client.stop();
  return moves;
}

// The compiler warms up before the clock starts.
for (let seed = 0; seed < 50; seed++) playOut(seed);
const began = performance.now();
let moves = 0;
for (let seed = 0; seed < Number(process.argv[2]); seed++) moves += playOut(seed);
console.log(JSON.stringify({ moves, moves_per_second: (1000 * moves) / (performance.now() - began) }));
