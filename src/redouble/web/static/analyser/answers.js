// The analyser's two answers.

import { box, el } from "../lib/dom.js";
import { counted, grouped } from "../lib/words.js";

/** @import { Odds, Simulated } from "redouble-api" */

/** @param {Odds} odds */
export function exactAnswer({ percent, one_in, fraction, probability }) {
  const none = "North cannot hold that beside South's cards.";
  return [
    box("figure", percent),
    el("p", {}, probability ? one_in : none),
    probability > 0 && el("p", { class: "quiet breaks" }, `Exactly ${fraction}`),
  ];
}

/**
 * @param {Simulated} simulated
 * @param {Odds | null} exact
 * @param {string} remark Says if the run is not whole.
 */
export function simulatedAnswer({ runs, hits, odds, seed }, exact, remark) {
  const [low = 0, high = 1] = odds.interval ?? [];
  const isInside = exact && low <= exact.probability && exact.probability <= high;
  const verdict = isInside
    ? "The exact answer is inside it."
    : "The exact answer is outside it, as happens in one simulation out of 20.";
  return [
    box("figure", odds.percent),
    el("p", {}, `${grouped(hits)} of ${counted(runs, "run")}${remark}`),
    el("p", {}, `95 % interval ${odds.interval_text}. `, exact && !remark && verdict),
    el("p", { class: "quiet breaks" }, `Seed: ${seed}`),
  ];
}
