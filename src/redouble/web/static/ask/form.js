// What Ask remembers, and the request that comes from it.

import { post, Refusal } from "../lib/api.js";
import {
  HAND_SIZE,
  handText,
  legalCalls,
  SEAT_NAMES,
  seatAfter,
  standingContract,
} from "../lib/bridge.js";
import { remembered } from "../lib/saving.js";
import { CARD } from "../parts/cards.js";
import { seedOf, wholeNumber } from "../parts/fields.js";
import { chosenSystems } from "../parts/system-chooser.js";

/** @import { Ranking } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

export const FORM = {
  blank: {
    question: /** @type {"lead" | "contract"} */ ("lead"),
    cards: /** @type {string[]} */ ([]),
    dealer: /** @type {Seat} */ ("N"),
    vulnerability: /** @type {"None" | "NS" | "EW" | "All"} */ ("None"),
    auction: /** @type {string[]} */ ([]),
    seat: /** @type {Seat | "" | "opening"} */ (""),
    anyHand: "",
    reading: /** @type {"" | "named" | "exact"} */ (""),
    explain: "",
    options: "",
    contract: "",
    where: "",
    leadScoring: /** @type {"imps" | "matchpoints" | "defeats" | "tricks"} */ ("imps"),
    contractScoring: /** @type {"imps" | "matchpoints" | "total"} */ ("imps"),
    samples: "2,000",
    seed: "",
  },
  rules: {
    question: /^(lead|contract)$/,
    cards: CARD,
    dealer: /^[NESW]$/,
    vulnerability: /^(None|NS|EW|All)$/,
    auction: /^(P|XX?|[1-7]([CDHS]|NT))$/,
    seat: /^([NESW]|opening|)$/,
    reading: /^(named|exact|)$/,
  },
};

/** @typedef {typeof FORM.blank} State */

export const recall = () => remembered("questions", FORM);

/**
 * Whose hand it is, in a sentence.
 * @param {State} state
 */
export function viewpoint({ question, auction, dealer, seat, contract }) {
  if (question === "lead") {
    const bid = standingContract(auction, dealer);
    if (!bid) return contract && !auction.length ? "" : "Enter the auction with the bidding box.";
    const [leader, declarer] = [SEAT_NAMES[seatAfter(bid.declarer)], SEAT_NAMES[bid.declarer]];
    const condition = legalCalls(auction).length ? "If all now pass, you" : "You";
    return `${condition} are ${leader}, on lead against ${bid.contract} by ${declarer}.`;
  }
  if (seat && seat !== "opening") return `You are ${SEAT_NAMES[seat]}.`;
  if (!legalCalls(auction).length) return "The auction is over, so say which seat is yours.";
  return `You are ${SEAT_NAMES[auction.length || seat ? seatAfter(dealer, auction.length) : "S"]}.`;
}

/**
 * @param {State} state
 * @param {import("../lib/api.js").Options<Ranking>} options
 */
export function send(state, options) {
  const { cards, auction, dealer, vulnerability, where } = state;
  const anyHand = state.question === "contract" && state.anyHand.trim();
  if (!anyHand && cards.length !== HAND_SIZE) {
    throw new Refusal({ message: `your hand has ${cards.length} cards, and needs 13` });
  }
  const samples = wholeNumber(state.samples, "the most deals", { least: 1 });
  const common = {
    ...{ hand: anyHand || handText(cards), auction, dealer, vulnerability, where },
    ...{ explain: explanationsIn(state.explain), exact: state.reading === "exact" },
    ...namedSystems(state),
    seed: seedOf(state.seed),
    ...(samples === null ? {} : { samples }),
  };
  if (state.question === "lead") {
    const contract = (!auction.length && state.contract.trim()) || null;
    return post("/api/lead", { ...common, contract, scoring: state.leadScoring }, options);
  }
  const opening = state.seat === "opening";
  const seat = state.seat === "opening" ? null : state.seat || null;
  const asked = { options: optionsIn(state.options), seat, opening };
  return post("/api/compare", { ...common, ...asked, scoring: state.contractScoring }, options);
}

/**
 * The chooser starts at the standard system, and that alone does not say that anybody plays it.
 * @param {State} state
 */
function namedSystems({ reading }) {
  const { system, east_west } = chosenSystems();
  return reading || system !== "standard" ? { system, east_west } : { east_west };
}

/** @param {string} text Such as "1NT=12-14; 2C=5+ hearts". */
function explanationsIn(text) {
  const parts = text.split(";").filter((part) => part.trim());
  return Object.fromEntries(
    parts.map((part) => {
      const [, call, meaning] = /^\s*([^=\s]+)\s*=(.+)$/.exec(part) ?? [];
      if (call && meaning) return [call, meaning.trim()];
      throw new Refusal({ message: "an explanation is a call and its meaning, as in 1NT=12-14" });
    }),
  );
}

/**
 * A line may list several, unless it is a strategy, whose condition may have commas of its own.
 * @param {string} text
 */
function optionsIn(text) {
  return text
    .split("\n")
    .flatMap((line) => (/\bif\b|:/i.test(line) ? [line] : line.split(/[,;]/)))
    .map((option) => option.trim())
    .filter(Boolean);
}
