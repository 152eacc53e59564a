// Numbers, and the engine's errors and notes, in the page's words. A key is its field's label.
import { Refused } from "./engine/engine";
import type { Note, Piece, Point } from "./engine/protocol";
import { FIELDS } from "./state/fields";

export function grouped(number: number): string {
  return (number || 0).toLocaleString("en"); // never -0
}

export function counted(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Every field for a place reads this back. */
export function blockText({ x, z }: Point): string {
  return `X ${grouped(x)}  Z ${grouped(z)}`;
}

export function chunkText({ x, z }: Point): string {
  return `chunk ${x}, ${z}`;
}

export function capitalized(text: string): string {
  return text.startsWith("slimelab") ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text: string): string {
  return capitalized(text) + (/[.?]$/.test(text) ? "" : ".");
}

/** "about 3 minutes" */
export function roughTime(seconds: number, how = "about"): string {
  if (seconds < 1) return "under a second";
  const units: [string, number][] = [
    ["million years", 31_557_600e6],
    ["year", 31_557_600],
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, length] = units.find(([, length]) => seconds >= 1.5 * length) ?? ["second", 1];
  const count = Math.round(Number((seconds / length).toPrecision(2)));
  return `${how} ${unit.endsWith("s") ? `${grouped(count)} ${unit}` : counted(count, unit)}`;
}

function spelt({ text, key, words }: Piece): string {
  const field = FIELDS.get(key);
  if (!field) return words || text;
  const choice = field.choices?.find(([value]) => value === text && text !== "")?.[1];
  if (choice && words) return `“${choice}”`;
  const value = choice ? `“${choice}”` : /^-?\d/.test(text) ? text : "";
  return `“${field.label}”${value && ` as ${value}`}`;
}

/** A remedy is left out if it needs a field that the page does not offer. */
export function worded({ cause, remedy }: Note): string {
  const canFollow = remedy.every(({ key }) => key === "" || FIELDS.get(key)?.isRare === false);
  return [cause, ...(remedy.length > 0 && canFollow ? [remedy] : [])]
    .map((pieces) => sentence(pieces.map(spelt).join("")))
    .join(" ");
}

export interface Problem {
  /** Of the field at fault, if any is. */
  key: string;
  text: string;
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof Refused))
    return { key: "", text: sentence(error instanceof Error ? error.message : String(error)) };
  const { note } = error;
  const key = [note.key, note.source].find((name) => FIELDS.has(name)) ?? "";
  const where =
    key === ""
      ? note.source + (note.source && note.line > 0 ? `, line ${note.line}` : "")
      : note.line > 0
        ? `Entry ${note.line}`
        : "";
  return { key, text: (where && `${where}: `) + worded(note) };
}
