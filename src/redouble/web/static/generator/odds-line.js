// The odds of the set-up as it stands.

import { box, el } from "../lib/dom.js";
import { problemBox, warningList } from "../parts/notices.js";

/**
 * @param {import("redouble-api").Prospect} prospect
 * @param {boolean} isFinal
 */
export function oddsLine({ odds, clash, warnings, has_predeal }, isFinal) {
  if (clash) return [problemBox(clash), ...warningList(warnings)];
  const given = has_predeal ? ", with the chosen cards in place" : "";
  const about = odds.exact ? "" : "About ";
  let headline = `${about}${odds.one_in} deals`;
  if (odds.fraction === "1/1") headline = "Every deal fits";
  if (!odds.probability) headline = "No deal of the sample fits";
  const method = odds.exact ? "counted exactly" : `sampled (95 % interval ${odds.interval_text})`;
  const detail = `${odds.percent}, ${method}${given}.${isFinal ? "" : " Still counting…"}`;
  const line = box("odds", el("strong", {}, headline), " ", el("span", { class: "quiet" }, detail));
  return [line, ...warningList(warnings)];
}
