// Four hands round a table, with a trick in the middle.

import { isVulnerable, SEAT_NAMES, SUITS, seatAfter, tricksOf, winnerOf } from "../lib/bridge.js";
import { box, classes, el } from "../lib/dom.js";
import { cardName, spelt } from "../lib/words.js";
import { cardFace } from "./cards.js";

/** @import { Played, Seat } from "../lib/bridge.js" */

/**
 * A hand that is a number is so many cards, face down.
 * @typedef {object} Scene
 * @property {Seat} bottom
 * @property {(seat: Seat) => string[] | number} hand
 * @property {(seat: Seat) => string[]} captions
 * @property {string} vulnerability
 * @property {Seat | null} turn
 * @property {string[]} legal
 * @property {(card: string) => void} onCard
 */

const PLACES = ["bottom", "left", "top", "right"];

/**
 * @param {Scene} scene
 * @param {import("../lib/dom.js").Child} middle
 */
export function cardTable(scene, middle) {
  const seats = PLACES.map((place, n) => seatAt(scene, seatAfter(scene.bottom, n), place));
  return box("card-table felt", seats, box("middle", middle));
}

/**
 * @param {Scene} scene
 * @param {Seat} seat
 * @param {string} place
 */
function seatAt(scene, seat, place) {
  const hand = scene.hand(seat);
  const isToPlay = scene.turn === seat;
  const plate = box(
    classes("plate", isToPlay && "to-play"),
    el("b", {}, isToPlay && "▶ ", SEAT_NAMES[seat]),
    isVulnerable(seat, scene.vulnerability) && el("span", { class: "vulnerable" }, "vul"),
    el("span", {}, scene.captions(seat).filter(Boolean).join(" · ")),
  );
  const attributes = { role: "group", "aria-label": SEAT_NAMES[seat], "data-roving": true };
  const cards = typeof hand === "number" ? backs(hand) : faces(scene, hand, isToPlay);
  return el("div", { class: `place ${place}`, ...attributes }, plate, cards);
}

/** @param {number} count */
function backs(count) {
  const cards = Array.from({ length: count }, () => el("span", { class: "back" }));
  return el("div", { class: "backs", role: "img", "aria-label": `${count} cards, unseen` }, cards);
}

/**
 * @param {Scene} scene
 * @param {string[]} hand
 * @param {boolean} isToPlay
 */
function faces({ legal, onCard }, hand, isToPlay) {
  /** @param {string} card */
  const face = (card) => {
    // The hands close up, so a double click's second half would play another card.
    const onclick = (/** @type {Event} */ event) =>
      (event instanceof UIEvent && event.detail > 1) || onCard(card);
    if (legal.includes(card)) return cardFace(card, { onclick });
    return cardFace(card, { kind: isToPlay && legal.some((c) => hand.includes(c)) ? "idle" : "" });
  };
  const suits = SUITS.map((suit) => hand.filter((card) => card[0] === suit).map(face));
  return box(
    "hand",
    suits.map((cards) => box("holding", cards)),
  );
}

/**
 * The trick on the table, or else the one just finished.
 * @param {Played[]} played
 * @param {string} strain
 * @param {Seat} bottom
 */
export function trickOnTable(played, strain, bottom) {
  const trick = tricksOf(played).at(-1) ?? [];
  const winner = trick.length === 4 && winnerOf(trick, strain);
  const cards = trick.map(({ seat, card }) => {
    const place = PLACES.find((_, n) => seatAfter(bottom, n) === seat);
    const label = `${SEAT_NAMES[seat]}'s ${cardName(card)}`;
    const face = cardFace(card, { label, kind: classes(place, seat === winner && "winner") });
    if (seat === winner) face.append(el("span", { class: "badge" }, "won"));
    return face;
  });
  return el("div", { class: "trick", role: "group", "aria-label": "Trick" }, cards);
}

/**
 * Trick by trick, from each leader, with the winner in bold.
 * @param {Played[]} played
 * @param {string} strain
 * @param {number} reached How many of the cards are not still to come.
 */
export function trickList(played, strain, reached = played.length) {
  const rows = tricksOf(played).map((trick, n) => {
    const winner = trick.length === 4 && winnerOf(trick, strain);
    const cards = trick.map(({ seat, card }, place) => {
      const kind = classes(seat === winner && "won", 4 * n + place >= reached && "to-come");
      return el("td", { class: kind }, el("small", {}, `${seat} `), spelt(card));
    });
    return el("tr", {}, el("th", { scope: "row" }, `${n + 1}.`), cards);
  });
  return el("table", { class: "trick-list", "aria-label": "The play" }, el("tbody", {}, rows));
}
