// The four forms that ask a question, under their tabs.
import type L from "leaflet";

import { byId } from "./dom";
import { ChunkPicker, PatternGrid } from "./drawing";
import { clearError, fill, keysOf } from "./forms";
import type { Block } from "./map";
import type { Keys } from "./protocol";

export class QuestionForms {
  private readonly forms = [...document.querySelectorAll<HTMLFormElement>("form[data-command]")];
  private readonly tabs = [...document.querySelectorAll<HTMLInputElement>("#tabs input")];
  private readonly grid: PatternGrid;
  private readonly picker: ChunkPicker;

  constructor(map: L.Map, listeners: { onEdit: () => void; onAsk: (question: Keys) => void }) {
    for (const place of document.querySelectorAll("[data-region]"))
      place.replaceWith(byId("region", HTMLTemplateElement).content.cloneNode(true));
    this.grid = new PatternGrid(byId("grid", HTMLElement), byId("pattern", HTMLInputElement));
    this.picker = new ChunkPicker(map, byId("chunks", HTMLTextAreaElement));
    for (const part of [byId("tabs", HTMLElement), ...this.forms]) {
      part.addEventListener("input", () => {
        this.update();
        listeners.onEdit();
      });
    }
    for (const form of this.forms) {
      form.onsubmit = (event) => {
        event.preventDefault();
        listeners.onAsk(this.question);
      };
    }
    this.update();
  }

  get command(): string {
    return this.tabs.find((tab) => tab.checked)?.value ?? "";
  }

  get form(): HTMLFormElement {
    return byId(`${this.command}-form`, HTMLFormElement);
  }

  get question(): Keys {
    return { command: this.command, ...keysOf(this.form) };
  }

  set question(keys: Keys) {
    const tab = this.tabs.find(({ value }) => value === keys.command);
    if (!tab) return;
    tab.checked = true;
    fill(this.form, keys);
    this.update();
  }

  centerOn({ x, z }: Block): void {
    for (const field of document.querySelectorAll<HTMLInputElement>("[name=center-block]"))
      field.value = `${x}, ${z}`;
  }

  private update(): void {
    for (const form of this.forms) form.hidden = form !== this.form;
    clearError(this.form);
    const { world, largest } = keysOf(this.form);
    for (const field of this.form.querySelectorAll<HTMLInputElement>("[name=radius-blocks]"))
      field.disabled = world !== undefined;
    for (const field of this.form.querySelectorAll<HTMLInputElement>("[name=min-side]"))
      field.disabled = largest === "group";
    this.grid.read();
    this.picker.read();
    this.picker.isActive = this.command === "recover";
  }
}
