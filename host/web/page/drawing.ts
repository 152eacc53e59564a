// Two ways to fill in a field by clicking: a pattern on a small grid, and chunks on the map.
import L from "leaflet";

import { numbersIn } from "./address";
import { button } from "./dom";
import { blockAt, chunkOf, chunkSquare } from "./map";

const SIDE = 7;
const MEANINGS: Record<string, string | undefined> = {
  "#": "slime",
  ".": "no slime",
  "?": "anything",
};

function edit(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export class PatternGrid {
  private cells: string[] = [];
  private readonly buttons = Array.from({ length: SIDE * SIDE }, (_, i) =>
    button("", () => {
      this.toggle(i);
    }),
  );

  constructor(
    holder: HTMLElement,
    private readonly field: HTMLInputElement,
  ) {
    holder.append(...this.buttons);
    holder.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIDE, ArrowDown: SIDE }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      this.buttons[this.buttons.findIndex((one) => one === event.target) + step]?.focus();
    };
    this.read();
  }

  /** Shows the field's pattern, if it is a small one in a plain form. The engine reads all others. */
  read(): void {
    const text = this.field.value.trim();
    if (this.cells.length > 0 && text === this.text()) return;
    const [, width, height] = /^([1-7])x([1-7])$/.exec(text) ?? [];
    const rows = width
      ? Array<string>(Number(height)).fill("#".repeat(Number(width)))
      : /^[#.?/]+$/.test(text)
        ? text.split("/")
        : [];
    const [left, top] = [rows[0]?.length ?? 0, rows.length].map((length) =>
      Math.max(0, (SIDE - length) >> 1),
    );
    this.cells = this.buttons.map(
      (_, i) => rows[Math.floor(i / SIDE) - (top ?? 0)]?.[(i % SIDE) - (left ?? 0)] ?? "?",
    );
    this.draw();
  }

  private toggle(index: number): void {
    this.cells[index] = { "?": "#", "#": "." }[this.cells[index] ?? ""] ?? "?";
    this.draw();
    edit(this.field, this.text());
  }

  /** The rows of the smallest box that holds what is drawn. */
  private text(): string {
    const drawn = this.cells.flatMap((cell, i) => (cell === "?" ? [] : [i]));
    const columns = drawn.map((i) => i % SIDE);
    const rows = [];
    for (let row = Math.floor(Math.min(...drawn) / SIDE); row <= Math.max(...drawn) / SIDE; ++row) {
      rows.push(
        this.cells
          .slice(row * SIDE + Math.min(...columns), row * SIDE + Math.max(...columns) + 1)
          .join(""),
      );
    }
    return rows.join("/");
  }

  private draw(): void {
    this.buttons.forEach((one, i) => {
      const meaning = MEANINGS[this.cells[i] ?? ""] ?? "";
      one.dataset.cell = meaning;
      one.tabIndex = i === (SIDE * SIDE) >> 1 ? 0 : -1;
      one.ariaLabel = `Row ${Math.floor(i / SIDE) + 1}, column ${(i % SIDE) + 1}: ${meaning}`;
    });
  }
}

/** A click makes a chunk slime, a second not slime, and a third unknown again. */
export class ChunkPicker {
  private readonly squares = L.layerGroup();

  constructor(
    private readonly map: L.Map,
    private readonly field: HTMLTextAreaElement,
  ) {
    map.on("click", ({ latlng }) => {
      if (!map.hasLayer(this.squares)) return;
      const { x, z } = chunkOf(blockAt(latlng));
      const words = this.words();
      const index = words.findIndex((word) => word === `${x},${z}` || word === `${x},${z},0`);
      if (index < 0) words.push(`${x},${z}`);
      else words.splice(index, 1, ...(words[index] === `${x},${z}` ? [`${x},${z},0`] : []));
      edit(field, words.join("; "));
    });
  }

  set isActive(active: boolean) {
    if (active) this.squares.addTo(this.map);
    else this.squares.remove();
  }

  read(): void {
    this.squares.clearLayers();
    for (const word of this.words()) {
      const [x, z, slime] = numbersIn(word, 2) ?? numbersIn(word, 3) ?? [];
      if (x !== undefined && z !== undefined)
        this.squares.addLayer(chunkSquare(x, z, slime === 0 ? "seen-bare" : "seen"));
    }
  }

  private words(): string[] {
    return this.field.value
      .split(/[;\n]/)
      .map((word) => word.trim())
      .filter(Boolean);
  }
}
