// A save's files that are chosen, or dropped anywhere on the page.
import { WORLD_KEYS } from "./address";
import { byId } from "./dom";
import type { Engine } from "./engine";
import type { Keys } from "./protocol";

const MOST_BYTES = 256 * 2 ** 20;

export interface Save {
  world: Keys;
  /** The player or the spawn point, as X,Z. */
  center: string | undefined;
  warning: string | undefined;
}

async function readSave(engine: Engine, files: File[]): Promise<Save> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Error("that is over 256 MB; choose only the level.dat in your world's folder");
  const bytes = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  const facts: Partial<Keys> = await engine.call(
    "save",
    { files: files.map(({ name, size }) => ({ name, size })) },
    bytes,
  );
  const kind = facts["world-type"] ?? "normal";
  const hasKnownBiomes = kind === "normal" || kind === "Large Biomes" || "biome" in facts;
  const world: Keys = {};
  for (const key of WORLD_KEYS) {
    if (facts[key] !== undefined && (hasKnownBiomes || key !== "game-version"))
      world[key] = facts[key];
  }
  if (kind === "Large Biomes") world["large-biomes"] = "true";
  const ofBiomes = `The biomes of ${kind} worlds are not known. The slime chunks are right all the same.`;
  return {
    world,
    center: facts["center-block"],
    warning: facts.warning ?? (hasKnownBiomes ? undefined : ofBiomes),
  };
}

export function listenForSaves(
  engine: Engine,
  onSave: (save: Save) => void,
  onError: (error: unknown) => void,
): void {
  const take = (files: FileList | null | undefined) => {
    if (files?.length) readSave(engine, [...files]).then(onSave, onError);
  };
  const chooser = byId("save-file", HTMLInputElement);
  byId("open-save", HTMLButtonElement).onclick = () => {
    chooser.value = "";
    chooser.click();
  };
  chooser.onchange = () => {
    take(chooser.files);
  };
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
}
