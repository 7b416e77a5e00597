// The viewer: opens a file or a link, and pages through its boards.

import { get, latestOnly, post } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { fileButton, fileOf } from "../lib/files.js";
import { remembered } from "../lib/saving.js";
import { activity } from "../parts/activity.js";
import { BLANK_HANDOUT, downloads } from "../parts/downloads.js";
import { warningList } from "../parts/notices.js";
import { boardPage } from "./board-page.js";
import { boardName } from "./facts.js";

/** @import { Board, Upload } from "redouble-api" */

// For a reload. A browser allows a few million in all.
const MOST_CHARACTERS_KEPT = 1_000_000;

/**
 * @param {Board[]} boards
 * @param {(board: Board) => void} onBoard
 */
function pager(boards, onBoard) {
  const options = boards.map((board) => {
    const { contract, declarer } = board;
    return el("option", {}, boardName(board), contract && `: ${contract} ${declarer ?? ""}`);
  });
  const list = el("select", { "aria-label": "Board", onchange: () => turn(0) }, options);
  const back = button("‹ Previous", () => turn(-1), { "aria-label": "Previous board" });
  const on = button("Next ›", () => turn(1), { "aria-label": "Next board" });
  const count = el("span", { class: "quiet" });

  /** @param {number} places */
  function turn(places) {
    const place = list.selectedIndex + places;
    const board = boards[place];
    if (!board) return;
    list.selectedIndex = place;
    // Not `disabled`, which would drop the focus.
    back.ariaDisabled = String(place === 0);
    on.ariaDisabled = String(place === boards.length - 1);
    count.textContent = `${place + 1} of ${boards.length}`;
    onBoard(board);
  }

  turn(0);
  return [back, list, on, count];
}

async function example() {
  const examples = await get("/api/examples");
  const { name = "", text = "" } = examples.find((each) => each.name === "played.pbn") ?? {};
  return { name, text };
}

/** @param {import("../main.js").Handover} handOver */
export function viewerScreen(handOver) {
  const [work, nextPage, handout] = [activity("board"), latestOnly(), { ...BLANK_HANDOUT }];
  const pasted = el("textarea", {
    class: "grows",
    rows: 1,
    "aria-label": "A BBO link, or boards as text",
    placeholder: "Paste a BBO link, or boards as text",
    spellcheck: "false",
  });
  const content = box(
    "stack",
    box(
      "welcome",
      el("h2", {}, "Drop a file of boards here"),
      el("p", {}, "PBN, LIN, DUP, BRI, and the files of Dealer, Deal and GIB."),
      button("Show an example", () => open(example)),
    ),
  );
  const kept = remembered("viewer", { blank: { file: "" }, rules: {} }, { tabOnly: true });
  let stopDownloads = () => {};

  /** @param {() => Upload | Promise<Upload>} find */
  function open(find) {
    work.run("Reading", async (signal) => {
      const file = await find();
      const { boards, warnings } = await post("/api/read", { file }, { signal });
      const page = box("");
      const title = (file.name ?? "").replace(/\.\w+$/, "");
      const saver = downloads(file, title, handout, () => {});
      stopDownloads();
      stopDownloads = saver.stop;
      keep(file);
      show(
        content,
        warningList(warnings),
        box(
          "row",
          pager(boards, (board) => show(page, boardPage(board, nextPage()))),
          el("b", { class: "grows file-name" }, file.name),
          button("Play these boards", () => handOver("play", file)),
        ),
        page,
        box("panel", el("h2", {}, "Save these boards"), saver.node),
      );
      if (document.activeElement === document.body)
        content.querySelector("select")?.focus({ preventScroll: true });
    });
  }

  /** @param {Upload} file */
  function keep(file) {
    const text = JSON.stringify(file);
    kept.state.file = text.length < MOST_CHARACTERS_KEPT ? text : "";
    kept.save();
  }

  if (kept.state.file) open(() => JSON.parse(kept.state.file));
  const openPasted = () => open(() => ({ name: "The pasted text", text: pasted.value }));
  pasted.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    openPasted();
  });
  const chooser = fileButton("Open a file…", (file) => open(() => fileOf(file)), "button primary");
  const opening = box("row", chooser, pasted, button("Open", openPasted));
  return {
    node: box("stack", opening, work.node, content),
    open: (/** @type {Upload} */ file) => open(() => file),
  };
}
