// One board in the viewer.

import { post } from "../lib/api.js";
import { isPartial, strainOf } from "../lib/bridge.js";
import { box, el, show } from "../lib/dom.js";
import { showFailure } from "../parts/notices.js";
import { commentary, doubleDummy, record } from "./facts.js";
import { recordedPlay, recordedTerms, replay, stillTable } from "./replay.js";

/** @import { Board, Table } from "redouble-api" */
/** @import { Terms } from "./replay.js" */

/** @type {WeakMap<Board, Table>} */
const solved = new WeakMap();

/**
 * @param {Board} board
 * @param {AbortSignal} signal Says when the page is left.
 */
export function boardPage(board, signal) {
  const [playing, tricks] = [box(""), box("")];
  const makeable = box("", el("p", { class: "quiet" }, "Solving…"));
  const own = recordedTerms(board);
  let terms = own;
  let stop = () => {};

  /** @param {Terms | null} chosen */
  function play(chosen) {
    stop();
    terms = chosen;
    const game = chosen && replay(board, chosen);
    stop = () => game?.stop();
    show(playing, game ? game.node : stillTable(board));
    show(tricks, game?.tricks);
  }

  /** @param {Table} table */
  function drawTable(table) {
    const grid = doubleDummy(table, terms, (declarer, strain, count) => {
      const contract = table.par && `${Math.max(count - 6, 1)}${strain}`;
      const isRecorded = own?.declarer === declarer && own.strain === strain;
      play(isRecorded ? own : { declarer, strain, contract });
      drawTable(table);
    });
    show(makeable, grid);
  }

  async function solve() {
    const { deal, dealer, vulnerability } = board;
    const table =
      solved.get(board) ?? (await post("/api/table", { deal, dealer, vulnerability }, { signal }));
    solved.set(board, table);
    const { contract, declarers: [declarer] = [] } = table.par?.contracts[0] ?? {};
    if (!terms && contract && declarer) play({ declarer, strain: strainOf(contract), contract });
    drawTable(table);
  }

  if (isPartial(board.deal)) {
    show(playing, stillTable(board));
    show(tricks, recordedPlay(board));
    show(makeable, el("p", { class: "quiet" }, "Solving needs all four hands."));
  } else {
    signal.addEventListener("abort", () => stop());
    play(terms);
    solve().catch((error) => showFailure(makeable, error));
  }
  return box(
    "beside",
    box("stack", playing, commentary(board)),
    box(
      "aside",
      box("panel", record(board)),
      box("panel", el("h2", {}, "Double dummy"), makeable),
      tricks,
    ),
  );
}
