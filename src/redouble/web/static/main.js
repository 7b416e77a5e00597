// Shows the screen that the address names. A screen is built when it is first wanted.

import { analyserScreen } from "./analyser/screen.js";
import { askScreen } from "./ask/screen.js";
import { generatorScreen } from "./generator/screen.js";
import { el } from "./lib/dom.js";
import { fileOf } from "./lib/files.js";
import { attempt } from "./parts/notices.js";
import { playScreen } from "./play/screen.js";
import { viewerScreen } from "./viewer/screen.js";

/** @import { Upload } from "redouble-api" */

/**
 * `follow` takes what a link has after the screen's name, and `open` a file of boards.
 * @typedef {{ node: Node, follow?: (text: string) => void, open?: (file: Upload) => void }} Screen
 * @typedef {(screen: "viewer" | "play", file: Upload) => void} Handover
 */

/** @type {Map<string, [string, (handOver: Handover) => Screen]>} */
const SCREENS = new Map([
  ["generator", ["Deal generator", generatorScreen]],
  ["viewer", ["Deal viewer", viewerScreen]],
  ["analyser", ["Probability analyser", analyserScreen]],
  ["ask", ["Ask a question", askScreen]],
  ["play", ["Play with robots", playScreen]],
]);

/** @type {Map<string, Screen>} */
const built = new Map();

/** @param {string} name */
function display(name) {
  const [title, build] = SCREENS.get(name) ?? [];
  if (!build) return display("generator");
  if (built.size) document.getElementById("notices")?.replaceChildren();
  let screen = built.get(name);
  if (!screen) {
    screen = build(handOver);
    built.set(name, screen);
    const heading = el("h1", { class: "unseen" }, title);
    const section = el("section", { class: "screen", "data-screen": name }, heading, screen.node);
    document.querySelector("main")?.append(section);
  }
  for (const section of document.querySelectorAll("section")) {
    if (section.dataset.screen) section.hidden = section.dataset.screen !== name;
  }
  for (const link of document.querySelectorAll("a")) {
    if (link.closest("nav")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  document.title = `${title} · Redouble`;
  return screen;
}

function followAddress() {
  const [name = "", text] = location.hash.slice(1).split("/");
  const screen = display(name);
  if (text === undefined) return;
  // Or a reload would undo the changes made since.
  history.replaceState(null, "", `#${name}`);
  screen.follow?.(text);
}

/** @type {Handover} */
function handOver(name, file) {
  location.hash = name;
  display(name).open?.(file);
  scrollTo(0, 0);
}

addEventListener("hashchange", followAddress);
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  attempt(async () => handOver("viewer", await fileOf(file)));
});
followAddress();
