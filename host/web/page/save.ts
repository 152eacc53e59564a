// A level.dat that is chosen, or dropped anywhere on the page.
import { byId } from "./dom";
import type { Engine } from "./engine";
import type { Keys } from "./protocol";

const LARGEST_FILE = 16 * 2 ** 20;

export interface Save {
  world: Keys;
  /** The player or the spawn point, as X,Z. */
  center: string | undefined;
  warning: string | undefined;
}

async function readSave(engine: Engine, files: File[]): Promise<Save> {
  if (files.length > 3 || files.some(({ size }) => size > LARGEST_FILE))
    throw new Error("choose the level.dat in your world's folder; it is a small file");
  const bytes = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  const facts: Partial<Keys> = await engine.call(
    "save",
    { files: files.map(({ name, size }) => ({ name, size })) },
    bytes,
  );
  const kind = facts["world-type"] ?? "normal";
  const hasKnownBiomes = kind === "normal" || kind === "Large Biomes";
  const world: Keys = {};
  for (const key of ["seed", "slime-salt", ...(hasKnownBiomes ? ["game-version"] : [])]) {
    if (facts[key] !== undefined) world[key] = facts[key];
  }
  if (kind === "Large Biomes") world["large-biomes"] = "true";
  return {
    world,
    center: facts["center-block"],
    warning: hasKnownBiomes
      ? undefined
      : `The biomes of ${kind} worlds are not known. The slime chunks are right all the same.`,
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
