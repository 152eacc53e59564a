// A save's files that are chosen, or dropped anywhere on the page.
import { batch, computed, signal } from "@preact/signals";

import { reader } from "../engine/engine";
import type { Keys } from "../engine/protocol";
import { problemOf } from "../wording";
import { editWorld, goTo, state, update } from "./store";

const MOST_BYTES = 256 * 2 ** 20;

const said = signal<{ world: Keys; text: string; isError: boolean } | undefined>(undefined);

/** What there is to say of the last files, until the world's fields change. */
export const saveNote = computed(() =>
  said.value?.world === state.value.world && said.value.text !== "" ? said.value : undefined,
);

/** What a save has put into "Around". The next may replace that, but nothing that was typed. */
let centerOfSave = "";

async function read(files: File[]): Promise<string> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Error("that is over 256 MB; choose only the level.dat in your world's folder");
  const bytes = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  const { changes, warning } = await reader.call(
    "save",
    { files: files.map(({ name, size }) => ({ name, size })), seed: state.peek().world.seed ?? "" },
    bytes,
  );
  const { "center-block": center, ...world } = changes;
  const place = center
    ? await reader.call("place", { text: center }).catch(() => undefined)
    : undefined;
  batch(() => {
    editWorld(world);
    if (place) goTo(place);
    if (center !== undefined && ["", centerOfSave].includes(state.peek().around))
      update({ around: (centerOfSave = center) });
  });
  return warning;
}

export function openSave(files: FileList | null | undefined): void {
  const say = (text: string, isError: boolean) => {
    said.value = { world: state.peek().world, text, isError };
  };
  if (!files?.length) return;
  read([...files]).then(
    (warning) => {
      say(warning, false);
    },
    (error: unknown) => {
      say(problemOf(error).text, true);
    },
  );
}

export function takeDroppedFiles(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    openSave(event.dataTransfer?.files);
  });
}
