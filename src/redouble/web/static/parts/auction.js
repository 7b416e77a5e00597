// The bidding box, an auction's grid, and what its calls mean.

import { BIDS, isVulnerable, SEAT_NAMES, seatAfter } from "../lib/bridge.js";
import { box, button, classes, el } from "../lib/dom.js";
import { callName, callText, capitalised, spelt, suited } from "../lib/words.js";

/** @import { Meaning } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

/** @type {Seat[]} */
const COLUMNS = ["W", "N", "E", "S"];

/**
 * @param {string[]} legal
 * @param {(call: string) => void} onCall
 */
export function biddingBox(legal, onCall) {
  /** @param {string} call */
  const key = (call) =>
    button(callText(call), () => onCall(call), {
      class: classes("call", !BIDS.includes(call) && `call-${call.toLowerCase()}`),
      disabled: !legal.includes(call),
      "aria-label": callName(call),
      "data-key": call,
    });
  const attributes = { role: "group", "aria-label": "Bidding box", "data-roving": true };
  return el("div", { class: "bidding-box", ...attributes }, ["P", "X", "XX", ...BIDS].map(key));
}

/**
 * @param {{ dealer: Seat, vulnerability: string }} board
 * @param {{ call: string, alert?: boolean, note?: number | undefined }[]} calls
 * @param {boolean} isOpen Whether a call is awaited.
 */
export function auctionGrid({ dealer, vulnerability }, calls, isOpen = false) {
  const cells = [
    ...COLUMNS.slice(0, COLUMNS.indexOf(dealer)).map(() => el("td")),
    ...calls.map(({ call, alert, note }) =>
      el("td", {}, callText(call), alert && "!", note && el("sup", {}, note)),
    ),
    ...(isOpen ? [el("td", { class: "awaited" }, "?")] : []),
  ];
  const headings = COLUMNS.map((seat) => {
    const vulnerable = isVulnerable(seat, vulnerability);
    const mark = vulnerable && el("small", {}, " vul");
    return el(
      "th",
      { scope: "col", class: classes(vulnerable && "vulnerable") },
      SEAT_NAMES[seat],
      mark,
    );
  });
  const rows = cells.flatMap((_, n) => (n % 4 ? [] : [el("tr", {}, cells.slice(n, n + 4))]));
  return el(
    "table",
    { class: "auction", "aria-label": "Auction" },
    el("thead", {}, el("tr", {}, headings)),
    el("tbody", {}, rows),
  );
}

/**
 * Only the ranges that say something.
 * @param {Meaning} meaning
 */
function shown({ hcp, spades, hearts, diamonds, clubs }) {
  /** @type {(range: [number, number], label: string, high: number) => string | false} */
  const range = ([least, most], label, high) => {
    if (most >= high) return least > 0 && `${label} ${least}+`;
    return least === most ? `${label} ${least}` : `${label} ${least}–${most}`;
  };
  const suits = [spades, hearts, diamonds, clubs].map((each, n) =>
    range(each, "♠♥♦♣".charAt(n), 7),
  );
  return [range(hcp, "HCP", 25), ...suits];
}

/**
 * The latest call is at the top.
 * @param {Seat} dealer
 * @param {string[]} calls
 * @param {Meaning[]} meanings Those of the first calls.
 */
export function meaningList(dealer, calls, meanings) {
  const items = calls.map((call, place) => {
    const known = meanings[place];
    const force = known?.game_forcing ? "forcing to game" : known?.forcing && "forcing";
    const facts =
      known && [...shown(known), force, known.artificial && "artificial"].filter(Boolean);
    return el(
      "li",
      {},
      el("b", {}, `${seatAfter(dealer, place)} `, callText(call)),
      el(
        "div",
        {},
        known ? spelt(capitalised(known.meaning)) : "…",
        facts &&
          box(
            "facts quiet",
            facts.map((fact) => el("span", {}, suited(`${fact} `))),
          ),
        known?.caution && box("quiet", `Not in the system here: ${known.caution}.`),
      ),
    );
  });
  const attributes = { class: "meanings", "aria-label": "What the calls mean", tabindex: 0 };
  return items.length > 0 && el("ul", attributes, items.reverse());
}
