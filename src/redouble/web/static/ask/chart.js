// Each option's gain over the best, with its interval.

import { box, classes, el } from "../lib/dom.js";
import { grouped, percent, signed, spelt } from "../lib/words.js";

/** @import { Option, Ranking } from "redouble-api" */
/** @typedef {[low: number, high: number]} Span */

/**
 * Each measure's name, what its figures are multiplied by, their decimal places, and how far the
 * axis reaches at least, while the run goes on.
 * @type {Record<string, [string, number, number, number]>}
 */
const MEASURES = {
  imps: ["IMPs a deal", 1, 2, 3],
  matchpoints: ["matchpoint %", 100, 1, 20],
  total: ["points a deal", 1, 0, 150],
  defeats: ["% beaten", 100, 1, 20],
  tricks: ["tricks a deal", 1, 2, 1],
};

/** @param {Span} span */
function ticksOver([low, high]) {
  const rough = (high - low) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/**
 * Gives the function that draws one run's chart. Its axis holds still while the intervals narrow,
 * and is fitted to them at the end.
 * @param {boolean} isLead
 */
export function intervalChart(isLead) {
  /** @type {Span} */
  let span = [0, 0];

  /** @type {(ranking: Ranking, isFinal: boolean) => HTMLElement} */
  return ({ scoring, options }, isFinal) => {
    const [unit, factor, places, reach] = MEASURES[scoring] ?? ["", 1, 2, 1];
    const marks = options
      .flatMap((each) => (isFinal ? each.interval : each.gain))
      .map((x) => x * factor);
    const margin = isFinal ? (Math.max(...marks) - Math.min(...marks)) / 20 || reach : reach;
    const held = isFinal ? [] : span;
    span = [
      Math.min(...held, Math.min(...marks) - margin),
      Math.max(...held, Math.max(...marks) + margin),
    ];

    /** @type {(kind: string, from: number, to?: number) => HTMLElement} */
    const placed = (kind, from, to = from) => {
      const [left = 0, right = 0] = [from, to].map((x) =>
        Math.min(Math.max((100 * (x - span[0])) / (span[1] - span[0]), 0), 100),
      );
      const node = box(classes(kind, from < span[0] && "open-left", to > span[1] && "open-right"));
      node.style.left = `${left}%`;
      if (kind === "interval") node.style.width = `${right - left}%`;
      return node;
    };

    /** @type {(option: Option, place: number) => HTMLElement} */
    const row = ({ name, success, mean, gain, interval: [low, high], samples, out }, place) => {
      const [from, at, to] = [low, gain, high].map((x) => signed(x * factor, places));
      const bar = place > 0 && placed("interval", low * factor, high * factor);
      return el(
        "tr",
        { class: classes(out && "out") },
        el("th", { scope: "row" }, spelt(name)),
        el("td", {}, percent(success)),
        el("td", {}, isLead ? mean.toFixed(2) : signed(mean)),
        el(
          "td",
          { class: "plot-cell" },
          box("plot", placed("zero", 0), bar, placed("mean", gain * factor)),
        ),
        el("td", { class: "gain" }, place ? [at, box("quiet", `${from} to ${to}`)] : "first"),
        el("td", { class: "quiet" }, grouped(samples), out && box("", "out")),
      );
    };

    const ticks = ticksOver(span).map((tick) => {
      const label = placed("tick", tick);
      label.textContent = String(Number(tick.toPrecision(6))).replace("-", "−");
      return label;
    });
    const names = isLead ? ["Lead", "Beats it", "Tricks"] : ["Option", "Makes", "Score"];
    const headings = [...names, box("plot", ticks), "Gain", "Deals"];
    const caption = `Gain over the first row in ${unit}, with 95 % intervals`;
    const head = el(
      "tr",
      {},
      headings.map((each) => el("th", { scope: "col" }, each)),
    );
    const body = el("tbody", {}, options.map(row));
    return el(
      "table",
      { class: "intervals" },
      el("caption", {}, caption),
      el("thead", {}, head),
      body,
    );
  };
}
