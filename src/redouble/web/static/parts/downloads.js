// Saves a set of boards in a format, or as a handout.

import { post } from "../lib/api.js";
import { box, button, el, show } from "../lib/dom.js";
import { fromBase64, save } from "../lib/files.js";
import { activity } from "./activity.js";
import { controlsFor, field } from "./fields.js";
import { warningList } from "./notices.js";

/** @import { Conversion, Upload } from "redouble-api" */

export const BLANK_HANDOUT = { sheets: "records", paper: "a4", doubleDummy: false };
export const HANDOUT_RULES = { paper: /^(a4|letter)$/ };

/** @type {import("./fields.js").Choices} */
const SHEETS = [
  ["records", "Hand records"],
  ["seats", "A sheet for each seat"],
  ["partnerships", "A sheet for each pair"],
  ["records,seats", "Records, and each seat"],
  ["records,partnerships", "Records, and each pair"],
  ["NS", "North-South only"],
  ["EW", "East-West only"],
  ["N", "North only"],
  ["E", "East only"],
  ["S", "South only"],
  ["W", "West only"],
];
/** @type {[Conversion["format"], string, string][]} */
const FORMATS = [
  ["pbn", "PBN", "For most bridge programs"],
  ["lin", "LIN", "For Bridge Base Online"],
  ["pdf", "PDF handout", "To print"],
  ["dup", "DUP", "For a dealing machine"],
];

/**
 * @param {Upload} file
 * @param {string} title
 * @param {typeof BLANK_HANDOUT} handout
 * @param {() => void} onChange
 */
export function downloads(file, title, handout, onChange) {
  const [work, notes, controls] = [activity("board"), box(""), controlsFor(handout, onChange)];
  const stem =
    title
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "boards";

  /** @param {Conversion["format"]} format */
  function download(format) {
    show(notes);
    /** @type {Conversion} */
    const order = {
      file,
      format,
      // The other formats cannot hold a table.
      double_dummy: handout.doubleDummy && ["pbn", "pdf"].includes(format),
      sheets: handout.sheets.split(","),
      paper: handout.paper === "letter" ? "letter" : "a4",
    };
    work.run("Writing", async (signal, onProgress) => {
      const { base64, warnings } = await post("/api/convert", order, { signal, onProgress });
      save(`${stem}.${format}`, fromBase64(base64));
      show(notes, warningList(warnings));
    });
  }

  const papers = controls.select("paper", [
    ["a4", "A4"],
    ["letter", "Letter"],
  ]);
  const buttons = FORMATS.map(([format, label, title]) =>
    button(`Download ${label}`, () => download(format), { title }),
  );
  const node = el(
    "div",
    { class: "downloads" },
    box(
      "row ends",
      field("Handout pages", controls.select("sheets", SHEETS)),
      field("Paper", papers),
      controls.checkbox("doubleDummy", "Add double-dummy tables and par"),
    ),
    box("row", buttons),
    work.node,
    notes,
  );
  return { node, stop: work.stop };
}
