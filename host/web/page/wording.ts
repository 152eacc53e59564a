// The engine's errors and notes in the page's words, where a key is the label of its field.
import { sentence } from "./dom";
import type { Note, Piece } from "./protocol";

/** What a call ends with if the engine cannot answer it. */
export class Refused extends Error {
  constructor(readonly note: Note) {
    super(worded(note));
  }
}

function labelOf(key: string): string | undefined {
  const label = document.querySelector(`[name="${key}"]`)?.closest("label");
  const texts = [...(label?.childNodes ?? [])].filter((node) => node instanceof Text);
  return texts.map(({ data }) => data.trim()).find((text) => text !== "");
}

function spelt({ text, key }: Piece): string {
  if (key === "") return text;
  const isValue = text !== "true" && /^[a-z0-9]/.test(text);
  return `“${labelOf(key) ?? key}”${isValue ? ` as ${text}` : ""}`;
}

/** A remedy is left out if it needs a field that the page lacks. */
export function worded({ cause, remedy }: Note): string {
  const canFollow = remedy.every(({ key }) => key === "" || labelOf(key) !== undefined);
  return [cause, ...(remedy.length > 0 && canFollow ? [remedy] : [])]
    .map((pieces) => sentence(pieces.map(spelt).join("")))
    .join(" ");
}
