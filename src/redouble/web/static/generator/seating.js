// The deck in the middle, and the four seats around it.

import { HAND_SIZE, SEAT_NAMES, SEATS } from "../lib/bridge.js";
import { box, el, show } from "../lib/dom.js";
import { deck, wildcardDeck } from "../parts/cards.js";
import { notify } from "../parts/notices.js";
import { inForce, state } from "./form.js";
import { seatPanel } from "./seat-panel.js";

/** @import { Seat } from "../lib/bridge.js" */

/** @type {Seat} */
let chosen = "S";

/** @param {() => void} onChange */
export function seating(onChange) {
  const [decks, prompt] = [box(""), el("p", { class: "prompt" })];
  const panels = SEATS.map((seat) => ({
    seat,
    ...seatPanel(seat, { onChoose: () => choose(seat), onCards: redraw, onRanges: onChange }),
  }));

  /** @param {Seat} seat */
  function choose(seat) {
    chosen = seat;
    for (const panel of panels) panel.mark(panel.seat === seat);
    const name = el("b", {}, SEAT_NAMES[seat]);
    show(prompt, "Click a card to give it to ", name, ", and again to return it.");
  }

  /** @param {string} card */
  function ownerOf(card) {
    return SEATS.find((seat) => state.seats[seat].cards.includes(card));
  }

  /** @type {(card: string, pile: "cards" | "wildcards") => void} */
  function pick(card, pile) {
    const owner = ownerOf(card);
    const { cards, wildcards } = inForce(chosen);
    if (owner) state.seats[owner].cards = state.seats[owner].cards.filter((each) => each !== card);
    else if (cards.length + wildcards.length < HAND_SIZE) state.seats[chosen][pile].push(card);
    else return notify(`${SEAT_NAMES[chosen]} has 13 cards. Return one, or choose another seat.`);
    redraw();
  }

  function draw() {
    const wildcards = state.mode === "wildcards" && wildcardDeck((card) => pick(card, "wildcards"));
    show(
      decks,
      deck(ownerOf, (card) => pick(card, "cards")),
      wildcards,
    );
    for (const panel of panels) panel.drawCards();
    choose(chosen);
  }

  function redraw() {
    draw();
    onChange();
  }

  // Tab passes through other seats on its way to the deck, so a key chooses one from there.
  decks.addEventListener("keydown", (event) => {
    const seat = SEATS.find((each) => each === event.key.toUpperCase());
    if (seat && !event.ctrlKey && !event.metaKey && !event.altKey) choose(seat);
  });
  draw();
  const keys = el(
    "p",
    { class: "legend" },
    "Click a seat to choose it, or press N, E, S or W here.",
  );
  const [north, east, south, west] = panels.map((panel) => panel.node);
  return box("seating felt", north, west, box("centre", prompt, decks, keys), east, south);
}
