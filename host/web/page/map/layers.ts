// Chooses the tiles for the state: a world's slime chunks and biomes or, while its seed is sought,
// the odds.
import { computed, effect, signal } from "@preact/signals";
import type L from "leaflet";

import { world } from "../state/readings";
import { found } from "../state/searches";
import { state } from "../state/store";
import { biomesOf, LAST_BIOME_ZOOM, oddsOf, paintLines, slimeOf } from "./painters";
import { TileLayer } from "./tiles";

/** While a seed is sought, the chunks of another would mislead. */
export const hidesWorld = computed(() => state.value.tab === "recover" && !state.value.showsSeed);

/** The recovery whose odds are on the map. */
export const oddsSource = computed(() =>
  hidesWorld.value && found.value?.answer.recovery?.candidates ? found.value : undefined,
);

export const biomeHeight = computed(() => {
  const shown = world.value.value;
  return shown && Math.min(state.value.viewY ?? shown.lowestFloor, shown.highestFloor);
});

/** The indices of the biomes in the tiles that have been painted. */
export const biomesInSight = signal<number[]>([]);

export function addTiles(map: L.Map): void {
  const slime = new TileLayer({ zIndex: 1, className: "slime-layer" }).addTo(map);
  const odds = new TileLayer({ zIndex: 1, className: "odds-layer" });
  const biomes = new TileLayer(
    { zIndex: 2, minZoom: LAST_BIOME_ZOOM, opacity: 0.5, className: "biome-layer" },
    slime,
  ).addTo(map);
  const lines = new TileLayer({ zIndex: 3 }).addTo(map);

  const noteBiomes = () => {
    const tiles = [...map.getContainer().querySelectorAll<HTMLElement>("[data-biomes]")];
    biomesInSight.value = tiles.flatMap(
      (tile) => tile.dataset.biomes?.split(",").map(Number) ?? [],
    );
  };
  biomes.on("load", noteBiomes);
  map.on("moveend", noteBiomes);

  effect(() => {
    const { input = {}, value } = hidesWorld.value ? {} : world.value;
    map.getContainer().classList.toggle("unknown", hidesWorld.value || !!world.value.problem);
    slime.paintWith(value && slimeOf(input, value));
  });
  effect(() => {
    const { input = {}, value } = hidesWorld.value ? {} : world.value;
    const y = biomeHeight.value ?? 0;
    biomes.paintWith(value?.biomes.length ? biomesOf(input, value, y) : undefined);
  });
  effect(() => {
    odds.remove();
    if (!oddsSource.value) return;
    odds.paintWith(oddsOf(oddsSource.value));
    odds.addTo(map);
  });
  lines.paintWith(paintLines);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => {
    for (const layer of [slime, odds, biomes, lines]) layer.redraw();
  };
}
