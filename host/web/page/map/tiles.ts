// The map's layers of tiles. At zoom z a block is 2^z pixels wide.
import L from "leaflet";

import type { Bytes, Grid } from "../engine/protocol";

export const MIN_ZOOM = -18;
export const MAX_ZOOM = 5;

/** From here out, a chunk is too small to see, and the map shows density. */
export const DENSITY_ZOOM = -4;

const TILE = 256;

/** The blocks from the middle of the world to its border. */
export const BORDER = 29_999_984;

export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** A tile's blocks, and the canvas that shows them. */
export class Tile {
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

export type Painter = (tile: Tile) => Promise<void> | void;

/** Paints its tiles one after another, and none that has left the view meanwhile. */
export class TileLayer extends L.GridLayer {
  private painter: Painter | undefined;
  private queue = Promise.resolve();

  /** A slow layer lets the tiles of `quicker` go first. */
  constructor(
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

  /** Without a painter, its tiles are blank. */
  paintWith(painter: Painter | undefined): void {
    this.painter = painter;
    this.redraw();
  }

  protected override createTile(coords: L.Coords, done: L.DoneCallback): HTMLElement {
    const canvas = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    const painter = this.painter;
    const paint = async () => {
      await this.quicker?.queue;
      const pen = canvas.isConnected ? canvas.getContext("2d") : null;
      if (!pen || !painter) return;
      const tile = new Tile(pen, coords);
      tile.clipTo(BORDER);
      await painter(tile);
    };
    const finish = () => {
      done(undefined, canvas);
    };
    this.queue = this.queue.then(paint).then(finish, finish);
    return canvas;
  }
}
