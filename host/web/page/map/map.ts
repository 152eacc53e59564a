// The map, and how its view and its clicks meet the state.
import { computed, effect, signal } from "@preact/signals";
import L from "leaflet";

import type { Point } from "../engine/protocol";
import type { View } from "../state/model";
import { clickChunk, putPlayer, state, update, view } from "../state/store";
import { addTiles } from "./layers";
import { addMarks } from "./marks";
import { blockAt, chunkOf, placeOf } from "./places";
import { addPlayer } from "./player";
import { MAX_ZOOM, MIN_ZOOM } from "./tiles";

/** The block under the pointer, since the map last moved. */
export const pointed = signal<Point | undefined>(undefined);

function followView(map: L.Map): void {
  // Leaflet rounds its middle to a pixel, and the state to a block.
  const isShown = ({ x, z, zoom }: View) =>
    zoom === map.getZoom() &&
    map.project(placeOf(x, z)).distanceTo(map.project(map.getCenter())) <
      Math.max(1.5, 0.75 * 2 ** zoom);
  let isLed = false;
  effect(() => {
    const { x, z, zoom } = view.value;
    if (isShown(view.value)) return;
    isLed = true;
    map.setView(placeOf(x, z), zoom, { animate: false });
    isLed = false;
  });
  map.on("moveend", () => {
    pointed.value = undefined;
    if (isLed || isShown(view.peek())) return;
    const { lat, lng } = map.getCenter();
    update({ view: { x: Math.round(lng), z: Math.round(-lat), zoom: map.getZoom() } });
  });
  new ResizeObserver(() => map.invalidateSize()).observe(map.getContainer());
}

function takeClicks(map: L.Map): void {
  const isPicking = computed(() => state.value.tab === "recover");
  effect(() => {
    map.getContainer().classList.toggle("picking", isPicking.value);
    if (isPicking.value) map.doubleClickZoom.disable();
    else map.doubleClickZoom.enable();
  });
  map.on("click", ({ latlng }) => {
    if (isPicking.peek()) clickChunk(chunkOf(blockAt(latlng)));
    else putPlayer(blockAt(latlng));
  });
  map.on("mousemove click", (event) => {
    pointed.value = blockAt((event as L.LeafletMouseEvent).latlng);
  });
}

export function showMap(holder: HTMLElement): void {
  const { x, z, zoom } = view.peek();
  const map = L.map(holder, {
    crs: L.CRS.Simple,
    minZoom: MIN_ZOOM,
    maxZoom: MAX_ZOOM,
    attributionControl: false,
    fadeAnimation: false,
  }).setView(placeOf(x, z), zoom);
  map.zoomControl.setPosition("bottomright");
  followView(map);
  takeClicks(map);
  addTiles(map);
  addMarks(map);
  addPlayer(map);
}
