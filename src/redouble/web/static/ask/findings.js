// What a ranking rests on: how each option was taken, and what the hidden hands were taken to hold.

import { SEAT_NAMES } from "../lib/bridge.js";
import { box, el } from "../lib/dom.js";
import { percent, spelt } from "../lib/words.js";

/** @import { Option, Ranking } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

const COUNTS = { hcp: "HCP", spades: "♠", hearts: "♥", diamonds: "♦", clubs: "♣" };
const KINDS = { lead: "", call: "A call", contract: "A final contract", strategy: "A strategy" };
const READINGS = {
  unknown: "with room for any system",
  named: "by the system named, with room for judgement",
  exact: "exactly by the book",
};
const CONTRACTS_SHOWN = 4;
// The share of the hands that may lie on each side of a typical range.
const TAIL = 0.05 + 1e-9;

/** @param {Ranking} ranking */
export function findings({ options, reading, hands, meanings }) {
  const choices = options.filter(({ kind }) => kind !== "lead");
  const calls = meanings.filter(({ meaning }) => meaning);
  const handRows = Object.entries(hands).map(([seat, hand]) => [
    SEAT_NAMES[/** @type {Seat} */ (seat)],
    ...Object.keys(COUNTS).map((count) => typical(hand[count] ?? [])),
  ]);
  return [
    choices.length > 0 && el("ul", { "aria-label": "Options" }, choices.map(optionItem)),
    table(
      "The hands, as the middle 90 % of the deals and the average",
      ["Seat", ...Object.values(COUNTS)],
      handRows,
    ),
    reading.NS && reading.EW && el("p", { class: "quiet" }, readingText(reading.NS, reading.EW)),
    calls.length > 0 &&
      el(
        "ul",
        { class: "quiet", "aria-label": "The calls, as they were read" },
        calls.map(({ seat, call, meaning }) =>
          el("li", {}, spelt(`${SEAT_NAMES[seat]}'s ${call === "P" ? "pass" : call}: ${meaning}`)),
        ),
      ),
  ];
}

/** @param {Option} option */
function optionItem({ name, kind, meaning, contracts }) {
  const reached = Object.entries(contracts)
    .slice(0, CONTRACTS_SHOWN)
    .map(([contract, share]) => (share < 1 ? `${contract} ${percent(share)}` : contract));
  const taken = meaning ? `, which partner takes as: ${meaning}` : "";
  const text = `: ${KINDS[kind]}${taken}. It ends in ${reached.join(", ")}.`;
  return el("li", { class: "breaks" }, el("b", {}, spelt(name)), spelt(text));
}

/** @type {(ours: keyof typeof READINGS, theirs: keyof typeof READINGS) => string} */
function readingText(ours, theirs) {
  const how =
    ours === theirs
      ? `The calls are read ${READINGS[ours]}.`
      : `North-South's calls are read ${READINGS[ours]}, and East-West's ${READINGS[theirs]}.`;
  const system = [ours, theirs].includes("unknown") ? "name the system, " : "";
  const advice = ` To sharpen that, ${system}explain a call, or say what else is known.`;
  return ours === "exact" ? how : how + advice;
}

/** @param {number[]} shares By value from 0. */
function typical(shares) {
  /** @param {number[]} some */
  const outside = (some) =>
    some.findIndex((_, value) => some.slice(0, value + 1).reduce((a, b) => a + b) > TAIL);
  const [low, high] = [outside(shares), shares.length - 1 - outside(shares.toReversed())];
  const mean = shares.reduce((sum, share, value) => sum + share * value, 0);
  return `${low < high ? `${low}–${high}` : low} (${mean.toFixed(1)})`;
}

/** @type {(caption: string, headings: string[], rows: string[][]) => HTMLElement} */
function table(caption, headings, rows) {
  const head = el(
    "tr",
    {},
    headings.map((each) => el("th", { scope: "col" }, each)),
  );
  const body = rows.map(([name, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      cells.map((cell) => el("td", {}, cell)),
    ),
  );
  const parts = [el("caption", {}, caption), el("thead", {}, head), el("tbody", {}, body)];
  return box("scrolls", el("table", { class: "hands-read" }, parts));
}
