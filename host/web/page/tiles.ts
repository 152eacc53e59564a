// The map's layers of tiles. At zoom z a block is 2^z pixels wide.
import L from "leaflet";

import { themeColour } from "./dom";
import { Engine } from "./engine";
import type { Bytes, Grid, Keys, World } from "./protocol";

export const MIN_ZOOM = -18;
export const MAX_ZOOM = 5;

/** From here out, a chunk is too small to see, and the map shows density. */
export const DENSITY_ZOOM = -4;

/** Farther out, biomes are too small to see. */
export const LAST_BIOME_ZOOM = -6;

const TILE = 256;

export interface Shown {
  keys: Keys;
  world: World;
  y: number;
}

/** A tile's blocks, and the canvas that shows them. */
class Tile {
  readonly scale: number;
  readonly blocks: number;
  readonly x: number;
  readonly z: number;

  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly coords: L.Coords,
  ) {
    this.scale = 2 ** coords.z;
    this.blocks = TILE / this.scale;
    this.x = coords.x * this.blocks;
    this.z = coords.y * this.blocks;
  }

  /** Calls style(byte) before it fills each cell, unless that returns false. */
  paint(grid: Grid, blocksPerUnit: number, bytes: Bytes, style: (byte: number) => boolean): void {
    const side = grid.step * blocksPerUnit * this.scale;
    const left = (grid.x * blocksPerUnit - this.x) * this.scale;
    const top = (grid.z * blocksPerUnit - this.z) * this.scale;
    for (let i = 0; i < bytes.length;) {
      const byte = bytes[i] ?? 0;
      const first = i++;
      while (i % grid.cells !== 0 && bytes[i] === byte) ++i;
      if (!style(byte)) continue;
      this.pen.fillRect(
        left + (first % grid.cells) * side,
        top + Math.floor(first / grid.cells) * side,
        (i - first) * side,
        side,
      );
    }
  }

  /** Lines every so many blocks, if they would be at least `gap` pixels apart. */
  lines(every: number, gap: number, colour: string): void {
    if (every * this.scale < gap) return;
    this.pen.fillStyle = themeColour(colour);
    const first = (start: number) => (Math.ceil(start / every) * every - start) * this.scale;
    for (let x = first(this.x); x < TILE; x += every * this.scale) this.pen.fillRect(x, 0, 1, TILE);
    for (let y = first(this.z); y < TILE; y += every * this.scale) this.pen.fillRect(0, y, TILE, 1);
  }

  clipTo(border: number): void {
    const inside = (blocks: number) => Math.max(-1, Math.min(blocks * this.scale, TILE + 1));
    const [left, top] = [inside(-border - this.x), inside(-border - this.z)];
    this.pen.rect(left, top, inside(border - this.x) - left, inside(border - this.z) - top);
    this.pen.clip();
  }
}

type Painter = (tile: Tile, shown: Shown) => Promise<void> | void;

/** Paints its tiles one after another, and none that has left the view meanwhile. */
export class TileLayer extends L.GridLayer {
  private shown: Shown | undefined;
  private queue = Promise.resolve();

  /** A slow layer lets the tiles of `quicker` go first. */
  constructor(
    private readonly painter: Painter,
    options: L.GridLayerOptions,
    private readonly quicker?: TileLayer,
  ) {
    super({
      minZoom: MIN_ZOOM,
      maxZoom: MAX_ZOOM,
      updateWhenIdle: false,
      updateWhenZooming: false,
      ...options,
    });
  }

  show(shown: Shown | undefined): void {
    this.shown = shown;
    this.redraw();
  }

  protected override createTile(coords: L.Coords, done: L.DoneCallback): HTMLElement {
    const canvas = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    const shown = this.shown;
    const paint = async () => {
      await this.quicker?.queue;
      const pen = canvas.isConnected ? canvas.getContext("2d") : null;
      if (!pen || !shown) return;
      const tile = new Tile(pen, coords);
      tile.clipTo(shown.world.border);
      await this.painter(tile, shown);
    };
    const finish = () => {
      done(undefined, canvas);
    };
    this.queue = this.queue.then(paint).then(finish, finish);
    return canvas;
  }
}

export const mapEngine = new Engine();

export async function paintSlime(tile: Tile, { keys, world }: Shown): Promise<void> {
  const chunks = Math.ceil(tile.blocks / 16);
  const cells = tile.coords.z > DENSITY_ZOOM ? chunks : 32;
  const grid = {
    x: Math.floor(tile.x / 16),
    z: Math.floor(tile.z / 16),
    step: chunks / cells,
    cells,
  };
  const { bytes, sampled } = await mapEngine.call("slime", { keys, seed: world.seed, ...grid });
  tile.pen.fillStyle = themeColour("slime");
  tile.paint(grid, 16, bytes, (byte) => {
    // A tenth of all chunks are slime, so a sample's share spreads by 0.3 over its side.
    const spreads = ((byte / 255 - 0.1) * sampled) / 0.3;
    if (sampled > 1) tile.pen.globalAlpha = Math.max(0.03, Math.min(0.3 + 0.16 * spreads, 1));
    return byte > 0;
  });
}

export async function paintBiomes(tile: Tile, { keys, world, y }: Shown): Promise<void> {
  const cells = Math.min(tile.blocks, tile.coords.z >= 0 ? 128 : 64);
  const grid = { x: tile.x, z: tile.z, step: tile.blocks / cells, cells };
  const { bytes } = await mapEngine.call("biomes", { keys, seed: world.seed, y, ...grid });
  const colours = new Map(world.biomes.map(({ index, name }) => [index, themeColour(name)]));
  tile.pen.canvas.dataset.biomes = [...new Set(bytes)].join();
  tile.paint(grid, 1, bytes, (index) => {
    tile.pen.fillStyle = colours.get(index) ?? "";
    return colours.has(index);
  });
}

export function paintLines(tile: Tile): void {
  tile.lines(1, 8, "block-line");
  tile.lines(16, 8, "chunk-line");
  tile.lines(512, 32, "region-line");
}
