// A pattern as squares to click. The engine reads the field's text, so every form of it shows here.
import { useState } from "preact/hooks";

import { pattern } from "../state/readings";
import { editForm, state } from "../state/store";

const LEAST_SIDE = 7;
const MEANINGS: Record<string, string> = { "#": "slime", ".": "no slime", "?": "anything" };
const AFTER_A_CLICK: Record<string, string> = { "?": "#", "#": ".", ".": "?" };

/** The cells of a square grid, row by row, with the pattern in its middle. */
function cellsFor(rows: string[]): string[] {
  const width = rows[0]?.length ?? 0;
  const side = Math.max(LEAST_SIDE, width, rows.length);
  const [left, top] = [(side - width) >> 1, (side - rows.length) >> 1];
  return Array.from(
    { length: side * side },
    (_, i) => rows[Math.floor(i / side) - top]?.[(i % side) - left] ?? "?",
  );
}

/** The rows of the smallest box that holds what is drawn. */
function textFor(cells: string[], side: number): string {
  const drawn = cells.flatMap((cell, i) => (cell === "?" ? [] : [i]));
  const columns = drawn.map((i) => i % side);
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const rows = [];
  for (let row = Math.floor(Math.min(...drawn) / side); row <= Math.max(...drawn) / side; ++row)
    rows.push(cells.slice(row * side + left, row * side + right + 1).join(""));
  return rows.join("/");
}

export function PatternGrid() {
  // A drawing stays where it was clicked, and does not slide to the middle under the pointer.
  const [drawing, setDrawing] = useState<{ text: string; cells: string[] }>();
  const isDrawn = drawing !== undefined && drawing.text === state.value.forms.find.pattern;
  const cells = isDrawn ? drawing.cells : cellsFor(pattern.value.value?.rows ?? []);
  const side = Math.sqrt(cells.length);

  const click = (index: number) => {
    const next = cells.map((cell, i) => (i === index ? (AFTER_A_CLICK[cell] ?? cell) : cell));
    const text = textFor(next, side);
    setDrawing({ text, cells: next });
    editForm("find", { pattern: text });
  };
  const moveFocus = (event: KeyboardEvent & { currentTarget: HTMLElement }, from: number) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -side, ArrowDown: side }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    event.currentTarget.parentElement?.querySelectorAll("button")[from + step]?.focus();
  };
  return (
    <div id="grid" role="group" aria-label="Draw the pattern" style={{ "--side": side }}>
      {cells.map((cell, i) => (
        <button
          key={i}
          type="button"
          data-cell={MEANINGS[cell]}
          tabIndex={i === cells.length >> 1 ? 0 : -1}
          aria-label={`Row ${Math.floor(i / side) + 1}, column ${(i % side) + 1}: ${MEANINGS[cell] ?? ""}`}
          onClick={() => {
            click(i);
          }}
          onKeyDown={(event) => {
            moveFocus(event, i);
          }}
        />
      ))}
    </div>
  );
}
