// The deck in the middle, and the four seats around it.

import { HAND_SIZE, SEAT_NAMES, SEATS } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { deck, wildcardDeck } from "../parts/cards.js";
import { notify } from "../parts/notices.js";
import { inForce, state } from "./form.js";
import { seatPanel } from "./seat-panel.js";

/** @import { Seat } from "../lib/bridge.js" */

/** @type {Seat} */
let chosen = "S";

/** @param {() => void} onChange */
export function seating(onChange) {
  const decks = box("");
  const choices = SEATS.map((seat) =>
    button(SEAT_NAMES[seat], () => choose(seat), {
      "aria-label": `Give cards to ${SEAT_NAMES[seat]}`,
      class: "button small",
    }),
  );
  const panels = SEATS.map((seat) => ({
    seat,
    ...seatPanel(seat, { onChoose: () => choose(seat), onCards: redraw, onRanges: onChange }),
  }));

  /** @param {Seat} seat */
  function choose(seat) {
    chosen = seat;
    for (const panel of panels) panel.mark(panel.seat === seat);
    for (const [n, choice] of choices.entries()) choice.ariaPressed = String(SEATS[n] === seat);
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
      wildcards,
      deck(ownerOf, (card) => pick(card, "cards")),
    );
    for (const panel of panels) panel.drawCards();
    choose(chosen);
  }

  function redraw() {
    draw();
    onChange();
  }

  decks.addEventListener("keydown", (event) => {
    const seat = SEATS.find((each) => each === event.key.toUpperCase());
    if (seat && !event.ctrlKey && !event.metaKey && !event.altKey) choose(seat);
  });
  draw();
  const prompt = box("row prompt", "Click cards to give them to", choices);
  const legend = el("p", { class: "legend" }, "A second click returns a card.");
  const seats = panels.map((panel) => panel.node);
  return box("seating felt", box("centre", prompt, decks, legend), seats);
}
