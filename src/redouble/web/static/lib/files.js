// Files from the user's disk, and to it.

import { get, Refusal } from "./api.js";
import { button, el } from "./dom.js";
import { grouped } from "./words.js";

/** @import { Upload } from "redouble-api" */

/** @param {File} file */
async function bytesOf(file) {
  const most = (await get("/api/status")).limits.max_file_bytes ?? 0;
  if (file.size > most) {
    const message = `the limit is ${grouped(most)} bytes, and this file has ${grouped(file.size)}`;
    throw new Refusal({ message });
  }
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Refusal({ message: `cannot read ${file.name}. Is it a folder?` });
  });
  return new Uint8Array(buffer);
}

/** @param {Uint8Array} bytes */
export function base64Of(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} base64 */
export function fromBase64(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * @param {File} file
 * @returns {Promise<Upload>}
 */
export async function fileOf(file) {
  return { name: file.name, base64: base64Of(await bytesOf(file)) };
}

/**
 * In the encodings that the command reads.
 * @param {File} file
 */
export async function textOf(file) {
  const bytes = await bytesOf(file);
  const [first, second] = bytes;
  if (first === 0xff || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} label
 * @param {(file: File) => unknown} onFile
 */
export function fileButton(label, onFile, classes = "button") {
  const input = el("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    // Or the same file could not be chosen again.
    input.value = "";
    if (file) onFile(file);
  });
  return [button(label, () => input.click(), { class: classes }), input];
}
