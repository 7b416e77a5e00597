// Play: a set of boards with three robots.

import { endGame, get, post } from "../lib/api.js";
import { box, button, show } from "../lib/dom.js";
import { remembered } from "../lib/saving.js";
import { activity } from "../parts/activity.js";
import { controlsFor, field } from "../parts/fields.js";
import { gameAt } from "./game.js";
import { lobby, PREFERENCES } from "./lobby.js";

/** @import { GameView, NewGame, Upload } from "redouble-api" */

/** @param {import("../main.js").Handover} handOver */
export function playScreen(handOver) {
  const { state: preferences, save } = remembered("table", PREFERENCES);
  // Each tab has its own game, which outlasts a reload.
  const current = remembered("game", { blank: { id: "" }, rules: {} }, { tabOnly: true });
  const work = activity("deal");
  const entrance = lobby(preferences, save, start);
  const back = button("Back to the game in progress", () => showLobby(false));
  const [choosing, playing] = [
    box("stack lobby-place", entrance.node, work.node, back),
    box("stack"),
  ];
  let stopGame = () => {};

  /** @param {boolean} isShown */
  function showLobby(isShown) {
    [choosing.hidden, playing.hidden, back.hidden] = [!isShown, isShown, !playing.firstChild];
  }

  /** @param {GameView} view */
  function sitDown(view) {
    stopGame();
    current.state.id = view.id;
    current.save();
    const game = gameAt(view, preferences, handOver);
    stopGame = game.stop;
    const pace = controlsFor(preferences, save).select("pace", [
      ["slow", "Slow"],
      ["steady", "Steady"],
      ["instant", "Instant"],
    ]);
    const leave = button("New game…", () => showLobby(true));
    show(playing, box("row", game.heading, field("Pace", pace, "field inline"), leave), game.node);
  }

  /** @param {() => NewGame} order */
  function start(order) {
    work.run("Dealing", async (signal, onProgress) => {
      const old = current.state.id;
      sitDown(await post("/api/games", order(), { signal, onProgress }));
      showLobby(false);
      // It may have gone with an earlier server.
      if (old) await endGame(old).catch(() => {});
    });
  }

  let isChoosing = false;
  showLobby(true);
  if (current.state.id) {
    work.run("Finding your game", async (signal) => {
      sitDown(await get("/api/games/{id}", { id: current.state.id, signal }));
      showLobby(isChoosing);
    });
  }
  /** @param {Upload} file */
  function open(file) {
    isChoosing = true;
    entrance.useFile(file);
    showLobby(true);
  }
  return { node: box("", choosing, playing), open };
}
