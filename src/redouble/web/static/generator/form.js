// What the generator remembers, and the requests that come from it.

import { Refusal } from "../lib/api.js";
import { SEAT_NAMES } from "../lib/bridge.js";
import { remembered } from "../lib/saving.js";
import { CARD, WILDCARD } from "../parts/cards.js";
import { BLANK_HANDOUT, HANDOUT_RULES } from "../parts/downloads.js";
import { seedOf, wholeNumber } from "../parts/fields.js";

/** @import { Order, SeatSetup, Setup, Subject } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

const LENGTHS = /** @type {const} */ (["spades", "hearts", "diamonds", "clubs"]);
const POINTS = /** @type {const} */ (["hcp", "distribution"]);
export const RANGE_NAMES = {
  spades: "spades",
  hearts: "hearts",
  diamonds: "diamonds",
  clubs: "clubs",
  hcp: "high-card points",
  distribution: "distribution points",
};

// Numbers are kept as they were typed, so that a slip is reported and never read as blank.
const range = () => ({ min: "", max: "" });
const blankSeat = () => ({
  cards: /** @type {string[]} */ ([]),
  wildcards: /** @type {string[]} */ ([]),
  spades: range(),
  hearts: range(),
  diamonds: range(),
  clubs: range(),
  hcp: range(),
  distribution: range(),
});
export const BLANK_QUOTA = { share: "4", condition: "" };

export const FORM = {
  blank: {
    tab: /** @type {"cards" | "script"} */ ("cards"),
    mode: /** @type {"standard" | "wildcards"} */ ("standard"),
    seats: { N: blankSeat(), E: blankSeat(), S: blankSeat(), W: blankSeat() },
    distributionBy: /** @type {"shortness" | "length"} */ ("shortness"),
    title: "",
    count: "16",
    dealer: /** @type {Seat | ""} */ (""),
    vulnerability: /** @type {"" | "None" | "NS" | "EW" | "All"} */ (""),
    firstBoard: "1",
    hasOwnScript: false,
    script: "",
    scriptCount: "",
    seed: "",
    rotation: /** @type {"none" | "rotate" | "alternate"} */ ("none"),
    quotas: /** @type {(typeof BLANK_QUOTA)[]} */ ([]),
    handout: BLANK_HANDOUT,
  },
  rules: {
    ...HANDOUT_RULES,
    tab: /^(cards|script)$/,
    mode: /^(standard|wildcards)$/,
    cards: CARD,
    wildcards: WILDCARD,
    distributionBy: /^(shortness|length)$/,
    dealer: /^[NESW]?$/,
    vulnerability: /^(None|NS|EW|All|)$/,
    rotation: /^(none|rotate|alternate)$/,
    quotas: BLANK_QUOTA,
  },
};

export const { state, save, borrow } = remembered("generator", FORM);

export function runsOwnScript() {
  return state.tab === "script" && state.hasOwnScript;
}

/**
 * What is in force in this mode. The other mode's entries are kept, but not used.
 * @param {Seat} seat
 */
export function inForce(seat) {
  const isStandard = state.mode === "standard";
  const { cards, wildcards } = state.seats[seat];
  return {
    cards,
    wildcards: isStandard ? [] : wildcards,
    ranges: isStandard ? [...LENGTHS, ...POINTS] : [...POINTS],
  };
}

/**
 * @param {Seat} seat
 * @returns {SeatSetup}
 */
function seatSetup(seat) {
  const { cards, wildcards, ranges } = inForce(seat);
  const bounds = ranges.map((name) => {
    const { min, max } = state.seats[seat][name];
    const what = `${SEAT_NAMES[seat]}'s ${RANGE_NAMES[name]}`;
    const limit = { most: 99 };
    return [name, { min: wholeNumber(min, what, limit), max: wholeNumber(max, what, limit) }];
  });
  return { cards, wildcards, ...Object.fromEntries(bounds) };
}

/** The boards of a mix, or 0 if there is none. */
export function mixSize() {
  return state.quotas.reduce((sum, { share }) => sum + (Number(share.replace(/\D/g, "")) || 1), 0);
}

/** @returns {Setup} */
export function setup() {
  const count = mixSize() || wholeNumber(state.count, "the number of boards", { least: 1 });
  if (count === null) throw new Refusal({ message: "say how many boards to deal" });
  return {
    north: seatSetup("N"),
    east: seatSetup("E"),
    south: seatSetup("S"),
    west: seatSetup("W"),
    distribution_by: state.distributionBy,
    title: state.title,
    count,
    dealer: state.dealer || null,
    vulnerability: state.vulnerability || null,
    first_board: wholeNumber(state.firstBoard, "the first board", { least: 1 }) ?? 1,
  };
}

/** @returns {Subject} */
export function subject() {
  return runsOwnScript() ? { script: state.script } : { setup: setup() };
}

/** @returns {Order} */
export function order() {
  const quotas = state.quotas.map(({ share, condition }, n) => {
    const boards = wholeNumber(share, `the boards of kind ${n + 1}`, { least: 1 });
    if (boards && condition.trim()) return { share: boards, condition };
    throw new Refusal({ message: `kind ${n + 1} of the mix needs a number and a condition` });
  });
  const asked = runsOwnScript() && !quotas.length ? state.scriptCount : "";
  const count = wholeNumber(asked, "the number of boards", { least: 1 });
  return { ...subject(), count, seed: seedOf(state.seed), rotation: state.rotation, quotas };
}
