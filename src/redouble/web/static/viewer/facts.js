// What stands beside a board: its record, its double-dummy table and its commentary.

import { SEAT_NAMES } from "../lib/bridge.js";
import { box, button, classes, el } from "../lib/dom.js";
import {
  counted,
  outcomeText,
  parText,
  SUIT_NAMES,
  SYMBOLS,
  scoreText,
  spelt,
  suited,
  termsText,
} from "../lib/words.js";
import { auctionGrid } from "../parts/auction.js";

/** @import { Board, Table } from "redouble-api" */
/** @import { Seat } from "../lib/bridge.js" */

const STRAINS = ["C", "D", "H", "S", "NT"];
/** @type {Seat[]} */
const DECLARERS = ["N", "S", "E", "W"];

/** @param {Board} board */
export function boardName({ number, tags }) {
  return `Board ${number}${tags.Room ? `, ${tags.Room} room` : ""}`;
}

/** @param {Board} board */
function resultText({ contract, declarer, result, score, auction, tags }) {
  const isPassed = auction.length === 4 && auction.every(({ call }) => call === "P");
  if (!contract) return isPassed || /^pass$/i.test(tags.Contract ?? "") ? "Passed out" : "";
  const by = declarer ? `${contract} by ${SEAT_NAMES[declarer]}` : contract;
  if (result === null) return by;
  if (score === null) return `${by}, ${counted(result, "trick")}`;
  return `${by}, ${outcomeText(contract, result)}: ${scoreText(score)}`;
}

/** @param {Board} board */
export function record(board) {
  const notes = [...new Set(board.auction.map(({ note }) => note).filter(Boolean))];
  const calls = board.auction.map(({ call, alert, note }) => ({
    call,
    alert,
    note: note ? notes.indexOf(note) + 1 : undefined,
  }));
  const about = [board.tags.Event, board.tags.Description].filter(Boolean).join(" · ");
  return [
    el("h2", {}, boardName(board)),
    el("p", { class: "quiet breaks" }, termsText(board), about && el("br"), suited(about)),
    el("p", { class: "result" }, spelt(resultText(board))),
    calls.length > 0 && auctionGrid(board, calls),
    notes.length > 0 &&
      el(
        "ol",
        { class: "notes" },
        notes.map((note) => el("li", {}, suited(note))),
      ),
  ];
}

/**
 * @param {Table} table
 * @param {{ declarer: Seat, strain: string } | null} chosen
 * @param {(declarer: Seat, strain: string, tricks: number) => void} onChoose
 */
export function doubleDummy({ tricks, par }, chosen, onChoose) {
  const rows = DECLARERS.map((seat) => {
    const cells = STRAINS.map((strain) => {
      const count = tricks[seat]?.[strain] ?? 0;
      const name = strain === "NT" ? "notrump" : `${SUIT_NAMES[strain]}s`;
      const choice = button(count, () => onChoose(seat, strain, count), {
        class: classes(count > 6 && "makes"),
        "aria-label": `${SEAT_NAMES[seat]} takes ${count} in ${name}`,
        "aria-pressed": chosen?.declarer === seat && chosen.strain === strain,
        "data-key": seat + strain,
      });
      return el("td", {}, choice);
    });
    return el("tr", {}, el("th", { scope: "row" }, seat), cells);
  });
  const headings = STRAINS.map((each) => el("th", { scope: "col" }, suited(SYMBOLS[each] ?? each)));
  return [
    el(
      "table",
      { class: "makeable", "aria-label": "Double-dummy tricks", "data-roving": true },
      el("thead", {}, el("tr", {}, el("td"), headings)),
      el("tbody", {}, rows),
    ),
    par && el("p", {}, el("b", {}, `Par ${scoreText(par.score)}: `), spelt(parText(par))),
    el("p", { class: "quiet" }, "Choose a number to play that contract."),
  ];
}

/** @param {Board} board */
export function commentary({ comments }) {
  const paragraphs = comments.map(({ subject, text }) => {
    // What was typed in columns keeps them.
    const kind = /\S {3,}\S|\t/.test(text) ? "comment columns" : "comment";
    return box(kind, subject && el("b", {}, suited(`${subject}: `)), suited(text));
  });
  return paragraphs.length > 0 && box("panel", el("h2", {}, "Commentary"), paragraphs);
}
