// A script's averages and frequencies, as tables and charts.

import { box, el } from "../lib/dom.js";
import { counted, grouped, percent } from "../lib/words.js";

/** @import { Average, Frequency, Statistics } from "redouble-api" */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {Statistics} statistics */
export function statisticsOf({ kind, deals, averages, frequencies }) {
  return box(
    "statistics",
    el("h3", {}, `${kind || "Statistics"}: ${counted(deals, "deal")}`),
    box("averages", averages.map(average)),
    box(
      "charts",
      frequencies.map((table) => (table.columns.length ? heatMap : barChart)(table, deals)),
    ),
  );
}

/** @param {Average} average */
function average({ label, mean_text, interval, interval_text }) {
  const spread = interval ? `95 % interval ${interval_text}` : interval_text;
  return box("average", el("span", {}, label), el("strong", {}, mean_text), box("quiet", spread));
}

/** @type {(table: Frequency, deals: number) => HTMLElement} */
function barChart({ label, rows, counts }, deals) {
  const totals = counts.map(sum);
  const longest = Math.max(...totals);
  const lines = totals.map((count, n) => {
    const bar = box("bar");
    bar.style.width = `${(100 * count) / longest}%`;
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, rows[n]),
      el("td", { class: "bar-cell" }, bar),
      el("td", {}, percent(count / deals, 2)),
      el("td", { class: "quiet" }, grouped(count)),
    );
  });
  return el("table", { class: "bars" }, el("caption", {}, label), el("tbody", {}, lines));
}

/** @type {(table: Frequency, deals: number) => HTMLElement} */
function heatMap({ label, rows, columns, counts }, deals) {
  const most = Math.max(...counts.flat());
  const lines = counts.map((row, n) => {
    const cells = row.map((count) => {
      const cell = el("td", { title: percent(count / deals, 2) }, grouped(count));
      cell.style.setProperty("--heat", String(count / most));
      return cell;
    });
    return el("tr", {}, el("th", { scope: "row" }, rows[n]), cells);
  });
  const headings = columns.map((name) => el("th", { scope: "col" }, name));
  const table = el(
    "table",
    { class: "heat" },
    el("caption", {}, label, el("span", { class: "quiet" }, " (first value down, second across)")),
    el("thead", {}, el("tr", {}, el("td"), headings)),
    el("tbody", {}, lines),
  );
  return box("scrolls wide", table);
}
