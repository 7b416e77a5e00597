// Cards, calls and figures as people read them.

import { ranksIn, SEAT_NAMES } from "./bridge.js";
import { el } from "./dom.js";

/** @import { Seat } from "./bridge.js" */

/** @type {Record<string, string>} */
export const SYMBOLS = { S: "♠", H: "♥", D: "♦", C: "♣" };
/** @type {Record<string, string>} */
export const SUIT_NAMES = { S: "spade", H: "heart", D: "diamond", C: "club" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
/** @type {Record<string, string>} */
const CALL_NAMES = { P: "Pass", X: "Double", XX: "Redouble" };
export const WHO_IS_VULNERABLE = { None: "None", NS: "N-S", EW: "E-W", All: "Both" };

/** @param {string} rank */
export function rankText(rank) {
  return rank.replace("T", "10");
}

/**
 * @param {string[]} cards
 * @param {string} suit
 */
export function holdingText(cards, suit) {
  return `${SYMBOLS[suit]} ${ranksIn(cards, suit).map(rankText).join("\u2009") || "–"}`;
}

/** @param {string} card */
export function cardName(card) {
  const [suit = "", rank = ""] = card;
  return `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}s`;
}

/** @param {string} call */
export function callName(call) {
  const strain = call.slice(1);
  const suit = `${SUIT_NAMES[strain]}${call[0] === "1" ? "" : "s"}`;
  return CALL_NAMES[call] ?? `${call[0]} ${strain === "NT" ? "notrump" : suit}`;
}

/**
 * Colours the suit symbols.
 * @param {string} text
 */
export function suited(text) {
  return text
    .split(/([♠♥♦♣])/)
    .map((part, n) =>
      n % 2 ? el("span", { class: "♥♦".includes(part) ? "suit red" : "suit" }, part) : part,
    );
}

/**
 * Gives symbols to the bids and cards in our own text, such as `4SX` and `SAK`.
 * @param {string} text
 */
export function spelt(text) {
  const bids = text.replace(
    /\b([1-7])([SHDC])(?=X*\b)/g,
    (_, level, suit) => level + SYMBOLS[suit],
  );
  return suited(
    bids.replace(/\b([SHDC])([AKQJT2-9]+)\b/g, (_, suit, ranks) => SYMBOLS[suit] + rankText(ranks)),
  );
}

/** @param {string} call */
export function callText(call) {
  return spelt(call === "P" ? "Pass" : call);
}

/** @param {{ dealer: Seat, vulnerability: keyof typeof WHO_IS_VULNERABLE }} board */
export function termsText({ dealer, vulnerability }) {
  return `${SEAT_NAMES[dealer]} deals, ${WHO_IS_VULNERABLE[vulnerability]} vulnerable`;
}

/**
 * @param {string} contract
 * @param {number} tricks
 */
export function outcomeText(contract, tricks) {
  const surplus = tricks - 6 - Number(contract[0]);
  if (surplus < 0) return `${-surplus} down`;
  return surplus ? `made with ${counted(surplus, "overtrick")}` : "made";
}

/** @param {number} northSouth */
export function scoreText(northSouth) {
  return northSouth ? `${northSouth > 0 ? "N-S" : "E-W"} +${Math.abs(northSouth)}` : "0";
}

/** @param {import("redouble-api").Par} par */
export function parText({ contracts }) {
  const each = contracts.map(({ contract, declarers, tricks }) => {
    const surplus = tricks - 6 - Number(contract[0]);
    return `${contract}${surplus ? ` ${signed(surplus)}` : ""} by ${declarers.join(" or ")}`;
  });
  return each.join(", or ") || "passed out";
}

/** @param {number | bigint} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} number */
export function signed(number, places = 0) {
  const digits = Math.abs(number).toFixed(places);
  return Number(digits) ? (number > 0 ? "+" : "−") + digits : digits;
}

/** @param {number} share */
export function percent(share, places = 1) {
  return `${(100 * share).toFixed(places)} %`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
