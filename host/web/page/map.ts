// The map, with its key and the coordinates under the pointer.
import L from "leaflet";

import { byId, element, grouped } from "./dom";
import type { Odds } from "./protocol";
import {
  DENSITY_ZOOM,
  LAST_BIOME_ZOOM,
  MAX_ZOOM,
  MIN_ZOOM,
  paintBiomes,
  paintLines,
  paintSlime,
  type Shown,
  TileLayer,
} from "./tiles";

export interface Block {
  x: number;
  z: number;
}

/** North is up, so latitude is minus z. */
export function placeOf(x: number, z: number): L.LatLng {
  return L.latLng(-z, x);
}

export function blockAt(place: L.LatLng): Block {
  return { x: Math.floor(place.lng), z: Math.floor(-place.lat) };
}

export function chunkOf({ x, z }: Block): Block {
  return { x: Math.floor(x / 16), z: Math.floor(z / 16) };
}

export function chunkSquare(x: number, z: number, className: string): L.Rectangle {
  return L.rectangle(L.latLngBounds(placeOf(16 * x, 16 * z), placeOf(16 * x + 16, 16 * z + 16)), {
    className,
    interactive: false,
  });
}

export class WorldMap {
  readonly leaflet = L.map("map", {
    crs: L.CRS.Simple,
    minZoom: MIN_ZOOM,
    maxZoom: MAX_ZOOM,
    attributionControl: false,
    fadeAnimation: false,
  }).setView([0, 0], 0);
  private readonly slime = new TileLayer(paintSlime, { zIndex: 1, className: "slime-layer" });
  private readonly biomes = new TileLayer(
    paintBiomes,
    {
      zIndex: 2,
      minZoom: LAST_BIOME_ZOOM,
      opacity: 0.5,
      className: "biome-layer",
    },
    this.slime,
  );
  private readonly lines = new TileLayer(paintLines, { zIndex: 3 });
  private readonly border = L.rectangle(L.latLngBounds([0, 0], [0, 0]), {
    className: "border",
    interactive: false,
  });
  private readonly outline = L.layerGroup();
  private readonly odds = L.layerGroup();
  private shown: Shown | undefined;
  private shares: Odds | undefined;
  private hidesWorld = false;

  constructor() {
    for (const layer of [this.slime, this.biomes, this.lines, this.border, this.outline])
      layer.addTo(this.leaflet);
    this.leaflet.on("mousemove click", (event) => {
      this.tellOf(blockAt((event as L.LeafletMouseEvent).latlng));
    });
    this.leaflet.on("moveend", () => {
      this.tellOf(this.center);
      this.writeKey();
    });
    this.biomes.on("load", () => {
      this.writeKey();
    });
    matchMedia("(prefers-color-scheme: dark)").onchange = () => {
      this.redraw();
    };
    new ResizeObserver(() => this.leaflet.invalidateSize()).observe(this.leaflet.getContainer());
  }

  get center(): Block {
    const { lat, lng } = this.leaflet.getCenter();
    return { x: Math.round(lng), z: Math.round(-lat) };
  }

  show(shown: Shown | undefined): void {
    this.shown = shown;
    const border = shown?.world.border ?? 0;
    this.border.setBounds(L.latLngBounds([-border, -border], [border, border]));
    this.redraw();
  }

  /** While a seed is sought, the world of another would mislead. The odds then take its place. */
  hideWorld(hides: boolean): void {
    if (hides === this.hidesWorld) return;
    this.hidesWorld = hides;
    if (hides) this.odds.addTo(this.leaflet);
    else this.odds.remove();
    this.redraw();
  }

  flyTo({ x, z }: Block, zoom: number): void {
    const place = placeOf(x, z);
    const isNear = this.leaflet.getBounds().pad(8).contains(place);
    if (isNear && !matchMedia("(prefers-reduced-motion)").matches)
      this.leaflet.flyTo(place, zoom, { duration: 0.6 });
    else this.leaflet.setView(place, zoom, { animate: false });
  }

  setOutline(chunks: [number, number][]): void {
    this.outline.clearLayers();
    this.leaflet.getContainer().classList.toggle("has-outline", chunks.length > 0);
    for (const [x, z] of chunks) this.outline.addLayer(chunkSquare(x, z, "found"));
  }

  setOdds(odds: Odds | undefined): void {
    this.odds.clearLayers();
    odds?.shares.forEach((share, i) => {
      if (share === 0) return;
      const square = chunkSquare(
        odds.x + (i % odds.side),
        odds.z + Math.floor(i / odds.side),
        share === 1 ? "sure" : "likely",
      );
      this.odds.addLayer(square.setStyle({ fillOpacity: 0.08 + 0.62 * share }));
    });
    this.shares = odds;
  }

  private oddsAt({ x, z }: Block): number | undefined {
    if (!this.shares) return undefined;
    const { side, shares } = this.shares;
    const [dx, dz] = [x - this.shares.x, z - this.shares.z];
    return Math.min(dx, dz) >= 0 && Math.max(dx, dz) < side ? shares[dz * side + dx] : undefined;
  }

  private redraw(): void {
    const shown = this.hidesWorld ? undefined : this.shown;
    this.slime.show(shown);
    this.biomes.show(shown?.world.biomes.length ? shown : undefined);
    this.lines.show(this.shown);
    this.writeKey();
  }

  private tellOf(block: Block): void {
    const chunk = chunkOf(block);
    const odds = this.hidesWorld ? this.oddsAt(chunk) : undefined;
    const parts = [`X ${grouped(block.x)}  Z ${grouped(block.z)}`, `chunk ${chunk.x}, ${chunk.z}`];
    parts.push(
      odds === undefined
        ? `region ${Math.floor(chunk.x / 32)}, ${Math.floor(chunk.z / 32)}`
        : `slime in ${Math.round(100 * odds)}% of the seeds`,
    );
    byId("pointer", HTMLElement).replaceChildren(...parts.map((part) => element("span", {}, part)));
  }

  private writeKey(): void {
    const zoom = this.leaflet.getZoom();
    const entries: [string, string][] = [
      [
        "slime",
        zoom > DENSITY_ZOOM
          ? "slime chunk"
          : zoom >= DENSITY_ZOOM - 1
            ? "density of slime"
            : "density of slime, sampled",
      ],
    ];
    const tiles = [...this.leaflet.getContainer().querySelectorAll<HTMLElement>("[data-biomes]")];
    const drawn = new Set(tiles.flatMap((tile) => tile.dataset.biomes?.split(",").map(Number)));
    for (const { name, percent } of this.shown?.world.biomes.filter(({ index }) =>
      drawn.has(index),
    ) ?? []) {
      entries.push([
        name,
        `${name.replaceAll("_", " ")}: ${percent === 0 ? "no slimes" : `${percent}% of slimes`}`,
      ]);
    }
    const recovering: [string, string][] = [
      ["accent", "seen: slime"],
      ["muted", "seen: no slime"],
      ["slime", "slime in all seeds that fit"],
      ["likely", "in some"],
    ];
    byId("key", HTMLElement).replaceChildren(
      ...(this.hidesWorld ? recovering : entries).map(([colour, meaning]) => {
        const swatch = element("i");
        swatch.style.background = `var(--${colour})`;
        return element("li", {}, swatch, meaning);
      }),
    );
  }
}
