// Playing cards and wildcards, and the decks that they are picked from.

import { PACK, SEAT_NAMES, SUITS, sorted } from "../lib/bridge.js";
import { classes, el } from "../lib/dom.js";
import { capitalised, cardName, rankText, SUIT_NAMES, SYMBOLS } from "../lib/words.js";

/** @import { Seat } from "../lib/bridge.js" */

const WILDCARDS = [...SUITS, "*"].flatMap((suit) => [..."?Hx"].map((kind) => suit + kind));
export const CARD = /^[SHDC][AKQJT2-9]$/;
export const WILDCARD = /^[SHDC*][?Hx]$/;

/** @param {string} card A card or a wildcard. */
function nameOf(card) {
  if (CARD.test(card)) return cardName(card);
  const suit = SUIT_NAMES[card.charAt(0)];
  if (card[1] === "H") return suit ? `any ${suit} honour` : "any honour";
  return `any ${card[1] === "x" ? "small " : ""}${suit ?? "card"}`;
}

/**
 * With `onclick` it is a button.
 * @param {string} card A card or a wildcard.
 * @param {{ onclick?: (event: Event) => unknown, label?: string, key?: string, kind?: string }} options
 */
export function cardFace(card, { onclick, label = nameOf(card), key = card, kind = "" } = {}) {
  const [suit = "", rank = ""] = card;
  const attributes = {
    class: classes("card", "HD".includes(suit) && "red", WILDCARD.test(card) && "wild", kind),
    "aria-label": capitalised(label),
    "data-card": card,
  };
  const face = [
    el("span", { class: "rank" }, rankText(rank)),
    el("span", { class: suit === "*" ? "pip any" : "pip suit" }, SYMBOLS[suit] ?? "any"),
  ];
  if (!onclick) return el("span", { ...attributes, role: "img" }, face);
  return el("button", { ...attributes, type: "button", "data-key": key, onclick }, face);
}

/**
 * A card that has an owner keeps its place, and bears the owner's letter.
 * @param {(card: string) => Seat | "you" | undefined} ownerOf
 * @param {(card: string) => void} onPick
 */
export function deck(ownerOf, onPick) {
  const cards = PACK.map((card) => {
    const owner = ownerOf(card);
    const held = owner ? `, held by ${owner === "you" ? owner : SEAT_NAMES[owner]}` : "";
    const label = cardName(card) + held;
    const face = cardFace(card, { label, kind: owner ? "taken" : "", onclick: () => onPick(card) });
    if (owner) face.append(el("span", { class: "badge" }, owner === "you" ? "✓" : owner));
    return face;
  });
  return group("deck", "Deck", cards);
}

/** @param {(wildcard: string) => void} onPick */
export function wildcardDeck(onPick) {
  const cards = WILDCARDS.map((card) => {
    const face = cardFace(card, { onclick: () => onPick(card) });
    face.title = capitalised(nameOf(card));
    return face;
  });
  const legend = "? any card  ·  H an honour: A, K, Q, J or 10  ·  x a small card: 9 to 2";
  return el(
    "div",
    {},
    group("wildcards", "Wildcards", cards),
    el("p", { class: "legend" }, legend),
  );
}

/**
 * A hand that is being built. A click returns a card.
 * @param {string} owner
 * @param {{ cards: string[], wildcards?: string[] }} hand
 * @param {() => void} onChange
 */
export function heldCards(owner, hand, onChange) {
  const { cards, wildcards = [] } = hand;
  const inOrder = WILDCARDS.flatMap((kind) => wildcards.filter((each) => each === kind));
  const bySuit = [...SUITS, "*"].flatMap((suit) =>
    [...sorted(cards), ...inOrder].filter((card) => card[0] === suit),
  );
  const faces = bySuit.map((card, place) => {
    const onclick = () => {
      const list = CARD.test(card) ? cards : wildcards;
      list.splice(list.indexOf(card), 1);
      onChange();
    };
    return cardFace(card, { onclick, key: `held ${place}`, label: `Return ${nameOf(card)}` });
  });
  return group("held", `${owner} cards`, faces);
}

/**
 * @param {string} kind
 * @param {string} label
 * @param {HTMLElement[]} cards
 */
function group(kind, label, cards) {
  return el("div", { class: kind, role: "group", "aria-label": label, "data-roving": true }, cards);
}
