// What the layers of tiles show.
import { painter } from "../engine/engine";
import type { Grid, Keys, World } from "../engine/protocol";
import type { Found } from "../state/searches";
import { lastOddsZoom, oddsIn } from "./odds";
import { DENSITY_ZOOM, type Painter, themeColour, type Tile } from "./tiles";

/** Farther out, biomes are too small to see. */
export const LAST_BIOME_ZOOM = -6;

/** A cell for each chunk, or fewer from afar. */
function chunksOf(tile: Tile): Grid {
  const chunks = Math.ceil(tile.blocks / 16);
  const cells = tile.coords.z > DENSITY_ZOOM ? chunks : 32;
  return { x: Math.floor(tile.x / 16), z: Math.floor(tile.z / 16), step: chunks / cells, cells };
}

export function slimeOf(keys: Keys, { seed }: World): Painter {
  return async (tile) => {
    const grid = chunksOf(tile);
    const { bytes, sampled } = await painter.call("slime", { keys, seed, ...grid });
    tile.pen.fillStyle = themeColour("slime");
    tile.paint(grid, 16, bytes, (byte) => {
      // A tenth of all chunks are slime, so a sample's share spreads by 0.3 over its side.
      const spreads = ((byte / 255 - 0.1) * sampled) / 0.3;
      if (sampled > 1) tile.pen.globalAlpha = Math.max(0.03, Math.min(0.3 + 0.16 * spreads, 1));
      return byte > 0;
    });
  };
}

export function biomesOf(keys: Keys, { seed, biomes }: World, y: number): Painter {
  return async (tile) => {
    const cells = Math.min(tile.blocks, tile.coords.z >= 0 ? 128 : 64);
    const grid = { x: tile.x, z: tile.z, step: tile.blocks / cells, cells };
    const { bytes } = await painter.call("biomes", { keys, seed, y, ...grid });
    const colours = new Map(biomes.map(({ index, name }) => [index, themeColour(name)]));
    tile.pen.canvas.dataset.biomes = [...new Set(bytes)].join();
    tile.paint(grid, 1, bytes, (index) => {
      tile.pen.fillStyle = colours.get(index) ?? "";
      return colours.has(index);
    });
  };
}

/** It covers the hatching, which means "not known". */
export function oddsOf(source: Found): Painter {
  return async (tile) => {
    if (tile.coords.z < lastOddsZoom(source)) return;
    const grid = chunksOf(tile);
    const { bytes } = await oddsIn(grid, source);
    const [slime, likely] = [themeColour("slime"), themeColour("likely")];
    tile.pen.fillStyle = themeColour("ground");
    tile.paint(grid, 16, bytes, () => true);
    tile.paint(grid, 16, bytes, (byte) => {
      tile.pen.fillStyle = byte === 255 ? slime : likely;
      tile.pen.globalAlpha = byte === 255 ? 1 : 0.14 + (0.76 * byte) / 255;
      return byte > 0;
    });
  };
}

export function paintLines(tile: Tile): void {
  tile.lines(1, 8, "block-line");
  tile.lines(16, 8, "chunk-line");
  tile.lines(512, 32, "region-line");
}
