// What was dealt: downloads, statistics, printed text and diagrams.

import { handsOf, SEAT_NAMES, SEATS, SUITS } from "../lib/bridge.js";
import { box, button, el } from "../lib/dom.js";
import { counted, grouped, holdingText, suited, WHO_IS_VULNERABLE } from "../lib/words.js";
import { downloads } from "../parts/downloads.js";
import { warningList } from "../parts/notices.js";
import { save, state } from "./form.js";
import { statisticsOf } from "./statistics.js";

/** @import { Board, DealtSet } from "redouble-api" */

const DIAGRAMS_AT_ONCE = 24;

/** @param {Board} board */
function diagram(board) {
  const hands = handsOf(board.deal);
  const seats = SEATS.map((seat) => {
    const suits = SUITS.map((suit) => el("div", {}, suited(holdingText(hands[seat], suit))));
    const attributes = { role: "group", "aria-label": SEAT_NAMES[seat] };
    return el("div", { class: `at-${seat.toLowerCase()}`, ...attributes }, suits);
  });
  const points = SEATS.map((seat) =>
    el("span", { class: `at-${seat.toLowerCase()}` }, board.hcp[seat]),
  );
  const heading = box(
    "heading",
    el("b", {}, `Board ${board.number}`),
    box("quiet", `${SEAT_NAMES[board.dealer]} deals`),
    box("quiet", `${WHO_IS_VULNERABLE[board.vulnerability]} vul`),
  );
  return box(
    "diagram",
    heading,
    box("kind quiet", board.tags.Description),
    seats,
    el("div", { class: "points", title: "High-card points" }, points),
  );
}

/** @param {Board[]} boards */
function diagrams(boards) {
  const grid = box("diagrams");
  const more = button("Show more boards", extend);
  function extend() {
    const shown = grid.childElementCount;
    grid.append(...boards.slice(shown, shown + DIAGRAMS_AT_ONCE).map(diagram));
    more.hidden = grid.childElementCount === boards.length;
  }
  extend();
  return [grid, more];
}

/**
 * @param {DealtSet} set
 * @param {import("../main.js").Handover} handOver
 */
export function dealtSet(set, handOver) {
  const file = { name: set.title || "The dealt boards", text: set.pbn };
  const hasBoards = set.boards.length > 0;
  const saver = downloads(file, set.title, state.handout, save);
  const shuffles = set.shuffles ? `As from ${grouped(BigInt(set.shuffles))} shuffles. ` : "";
  const seed = `Seed: ${set.seed}${hasBoards ? " (it gives away every board, so it is in no file)" : ""}`;
  const content = [
    box(
      "row",
      el(
        "h2",
        { class: "grows" },
        set.title && `${set.title}: `,
        counted(set.deals, hasBoards ? "board" : "deal"),
      ),
      hasBoards && button("Open in the viewer", () => handOver("viewer", file)),
      hasBoards && button("Play these boards", () => handOver("play", file)),
    ),
    el("p", { class: "quiet breaks" }, shuffles, el("span", { class: "unprinted" }, seed)),
    ...warningList(set.warnings),
    hasBoards && saver.node,
    ...set.statistics.map(statisticsOf),
    set.printed && el("pre", { class: "printed", tabindex: 0 }, set.printed),
    ...(hasBoards ? diagrams(set.boards) : []),
  ];
  return { content, stop: saver.stop };
}
