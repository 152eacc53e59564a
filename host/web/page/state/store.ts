// The state itself, and what the user can do to it. Nothing else writes to a field.
import { computed, signal } from "@preact/signals";

import { reader } from "../engine/engine";
import type { Keys, Point } from "../engine/protocol";
import { stateIn } from "./address";
import type { Command } from "./fields";
import type { State, View } from "./model";
import { keepChunks, keptChunks } from "./notes";

/** What an address without keys shows. */
const FIRST_SCREEN = "seed=Glacier&game-version=1.21";

/** That of the address. One that has no chunks gets those that the browser has kept. */
export function stateOfLocation(): State {
  const start = document.querySelector<HTMLMetaElement>("meta[name=slimelab-start]")?.content;
  const read = stateIn(location.hash.slice(1) || start || FIRST_SCREEN);
  const chunks = read.forms.recover.chunks ?? keptChunks();
  return { ...read, forms: { ...read.forms, recover: { ...read.forms.recover, chunks } } };
}

export const state = signal(stateOfLocation());

export const view = computed((): View => state.value.view ?? { ...state.value.player, zoom: 0 });

export function update(changes: Partial<State>): void {
  state.value = { ...state.peek(), ...changes };
}

export function editWorld(changes: Keys): void {
  update({ world: { ...state.peek().world, ...changes }, viewSeed: "" });
}

export function editForm(command: Command, changes: Keys): void {
  const { forms } = state.peek();
  if (command === "recover" && changes.chunks !== undefined) keepChunks(changes.chunks);
  update({ forms: { ...forms, [command]: { ...forms[command], ...changes } } });
}

/** The map stays where it is. */
export function putPlayer(player: Point): void {
  update({ player, view: view.peek() });
}

/** Puts the marker on a block, and the map there, near enough to see a farm. */
export function goTo({ x, z }: Point): void {
  const { zoom } = view.peek();
  update({ player: { x, z }, view: { x, z, zoom: zoom < -1 || zoom > 2 ? 0 : zoom } });
}

/** The marker follows as soon as the text is a place. If it is none, the estimate will say why. */
export function editAround(text: string): void {
  update({ around: text });
  const { player } = state.peek();
  reader.call("place", { text }).then(
    (block) => {
      if (state.peek().around === text && state.peek().player === player) goTo(block);
    },
    () => undefined,
  );
}

let clicks = Promise.resolve();

/** Clicks take turns, as each edits what the last has left. A list with a mistake stays as it is. */
export function clickChunk(chunk: Point): void {
  const typed = () => state.peek().forms.recover.chunks ?? "";
  const click = async () => {
    const before = typed();
    const { text } = await reader.call("click", { ...chunk, text: before });
    if (typed() === before) editForm("recover", { chunks: text });
  };
  clicks = clicks.then(click).catch(() => undefined);
}
