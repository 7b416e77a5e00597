// A game under way: sends the player's moves, and shows the robots' at a pace that can be followed.

import { get, isAbort, latestOnly, pause, post, Refusal } from "../lib/api.js";
import { sideOf, strainOf, tricksOf } from "../lib/bridge.js";
import { box, button, el, show } from "../lib/dom.js";
import { fromBase64, save } from "../lib/files.js";
import { counted, termsText } from "../lib/words.js";
import { activity } from "../parts/activity.js";
import { biddingBox, meaningList } from "../parts/auction.js";
import { trickList } from "../parts/card-table.js";
import { attempt, showFailure, warningList } from "../parts/notices.js";
import { systemsText } from "../parts/system-chooser.js";
import { gameAuction, gameTable, hintText, scoreCard, standing } from "./scene.js";

/** @import { GameView, Move } from "redouble-api" */

/** @type {Record<string, number>} */
const MILLISECONDS_A_MOVE = { slow: 1100, steady: 550, instant: 0 };

/**
 * @param {GameView} first
 * @param {{ pace: string }} preferences
 * @param {import("../main.js").Handover} handOver
 */
export function gameAt(first, preferences, handOver) {
  const { id } = first;
  const [heading, table, scores] = [box("grows"), box(""), box("")];
  const [bidding, calls] = [box(""), box("")];
  const [fault, advice, asking, lastTrick] = [box(""), box(""), box(""), box("")];
  const status = el("div", { class: "outlook", role: "status" });
  const [adviser, nextSignal] = [activity("layout"), latestOnly()];
  const controls = {
    hint: button("Hint", askHint),
    undo: button("Undo", () => isSending() || send({ action: "undo" })),
    claim: button("Claim…", offerClaims),
    next: button("Next board", () => isWaiting || send({ action: "next" }), {
      class: "button primary",
    }),
    skip: button("Skip this board…", offerToSkip),
    resume: button("Carry on", () => send({ action: "resume" })),
  };
  const node = box(
    "beside",
    box("stack", table, status, box("row", Object.values(controls)), asking, fault, scores),
    box("aside", warningList(first.warnings), bidding, adviser.node, advice, lastTrick, calls),
  );
  let [view, shownAt, hinted] = [first, 0, ""];
  let [isWaiting, hasHeard] = [false, false];

  /** @param {Move} move */
  async function send(move, keepsFault = false) {
    const signal = nextSignal();
    adviser.stop();
    for (const place of keepsFault ? [advice, asking] : [fault, advice, asking]) show(place);
    const hadFocus = node.contains(document.activeElement) || isWaiting || move.action === "resume";
    [isWaiting, hasHeard, shownAt, hinted] = [true, false, 0, ""];
    const revision = move.action === "resume" ? null : view.revision;
    draw();
    try {
      const last = await post(
        "/api/games/{id}/moves",
        { ...move, revision },
        {
          id,
          signal,
          onProgress: ({ partial }) => partial && inItsTurn(partial, signal),
        },
      );
      await inItsTurn(last, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!isAbort(error)) showFailure(fault, error);
      if (error instanceof Refusal && error.status === 409 && revision !== null) {
        send({ action: "resume" }, true);
        return;
      }
      // Some of the robots' moves may have been made.
      view = await get("/api/games/{id}", { id }).catch(() => view);
    }
    isWaiting = false;
    draw();
    if (hadFocus && (move.action !== "undo" || !view.can_undo)) focusChoice();
  }

  /** @type {(next: GameView, signal: AbortSignal) => Promise<void>} */
  async function inItsTurn(next, signal) {
    const moves = (/** @type {GameView} */ { auction, played }) => auction.length + played.length;
    if (moves(next) > moves(view) || Boolean(next.board) !== Boolean(view.board)) {
      // A finished trick stays in view for longer.
      const beats = view.played.length > 0 && view.played.length % 4 === 0 ? 2 : 1;
      const wait = beats * (MILLISECONDS_A_MOVE[preferences.pace] ?? 0);
      await pause(shownAt + wait - Date.now(), signal);
      shownAt = Date.now();
    }
    [view, hasHeard] = [next, true];
    draw();
  }

  /** Whether the view is still that from before the player's last move. */
  function isSending() {
    return isWaiting && !hasHeard;
  }

  function focusChoice() {
    const focused = document.activeElement;
    const isFree =
      focused === document.body || node.contains(focused) || focused?.closest("[hidden]");
    const choice = node.querySelector(".bidding-box :enabled, button.card") ?? controls.next;
    if (isFree && choice instanceof HTMLElement) choice.focus({ preventScroll: true });
  }

  function draw() {
    const { phase, contract, played } = view;
    // The last report of a move may already be the player's turn, with only meanings to come.
    const legal = isSending() ? [] : view.legal;
    const cards = phase === "play" ? legal : [];
    const onCall = (/** @type {string} */ call) => send({ action: "call", call });
    const title = `${view.title && `${view.title}: `}Board ${view.number}`;
    show(
      heading,
      el("h2", { class: "breaks" }, title),
      box("quiet", `${termsText(view)} · ${view.place} of ${view.size}`),
      box("quiet breaks", `System: ${systemsText(view)}`),
    );
    show(
      table,
      gameTable(view, cards, (card) => send({ action: "card", card })),
    );
    show(status, standing({ ...view, legal }));
    show(bidding, phase === "bidding" && box("panel", biddingBox(legal, onCall)));
    const meanings = meaningList(view.dealer, view.auction, view.meanings);
    const isOnTable = !played.length && !view.board;
    show(
      calls,
      meanings &&
        box("panel", el("h2", {}, "The auction"), !isOnTable && gameAuction(view), meanings),
    );
    const done = tricksOf(played).filter((trick) => trick.length === 4);
    const list = contract && done.length > 0 && trickList(done.flat(), strainOf(contract));
    if (list) list.classList.toggle("last-only", !view.board);
    show(
      lastTrick,
      list && box("panel", el("h2", {}, view.board ? "The play" : "Last trick"), list),
    );
    show(scores, view.results.length > 0 && box("panel", scoreCard(view.results), recordButtons()));
    drawControls(legal);
    markHint();
  }

  /** @param {string[]} legal */
  function drawControls(legal) {
    controls.hint.disabled = !legal.length;
    controls.undo.disabled = !view.can_undo;
    controls.claim.disabled = !legal.length || view.phase !== "play";
    controls.next.hidden = !view.board || view.place === view.size;
    controls.skip.hidden = Boolean(view.board) || view.place === view.size;
    controls.resume.hidden = isWaiting || legal.length > 0 || Boolean(view.board);
  }

  function askHint() {
    const isDeclaring = view.declarer !== null && sideOf(view.declarer) === sideOf(view.seat);
    adviser.run("Thinking", async (signal) => {
      const hint = await post("/api/games/{id}/hint", undefined, { id, signal });
      if (hint.revision !== view.revision) {
        send({ action: "resume" });
        return;
      }
      show(
        advice,
        el("div", { role: "status", "aria-label": "Hint" }, hintText(hint, isDeclaring)),
      );
      hinted = hint.choice;
      markHint()?.focus({ preventScroll: true });
    });
  }

  function markHint() {
    const chosen = [...node.querySelectorAll("button")].find((each) => each.dataset.key === hinted);
    chosen?.classList.add("hinted");
    return chosen;
  }

  function offerClaims() {
    const left = 13 - Math.floor(view.played.length / 4);
    const choices = Array.from({ length: left + 1 }, (_, n) => left - n).map((tricks) => {
      const label = tricks === left ? `All ${left}` : tricks || "None: concede";
      return button(label, () => send({ action: "claim", tricks }), { class: "button small" });
    });
    offer(`How many of the ${counted(left, "trick")} left do you claim?`, choices);
  }

  function offerToSkip() {
    const skip = button("Skip it", () => send({ action: "next" }), { class: "button small" });
    offer("A board that is skipped gets no score, and you cannot come back to it.", [skip]);
  }

  /** @type {(question: string, choices: HTMLElement[]) => void} */
  function offer(question, choices) {
    const playOn = () => {
      show(asking);
      focusChoice();
    };
    const cancel = button("Play on", playOn, { class: "button small" });
    show(asking, box("panel", el("p", {}, question), box("row", choices, cancel)));
    choices[0]?.focus();
  }

  function recordButtons() {
    const record = async () => (await get("/api/games/{id}/record", { id })).base64;
    const review = async () => handOver("viewer", { name: "Your boards", base64: await record() });
    const download = async () => save("played.pbn", fromBase64(await record()));
    return box(
      "row",
      button("Review in the viewer", () => attempt(review), { "data-key": "review" }),
      button("Download PBN", () => attempt(download), { "data-key": "download" }),
    );
  }

  function stop() {
    nextSignal();
    adviser.stop();
  }

  send({ action: "resume" });
  return { node, heading, stop };
}
