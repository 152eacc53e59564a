// What is drawn over the tiles: the border, the square to search, a row's chunks, and the Seed tab's
// chunks and advice.
import { computed, effect } from "@preact/signals";
import L from "leaflet";

import { clerk } from "../engine/engine";
import type { Point, Recovery } from "../engine/protocol";
import { preview, reading, seenChunks } from "../state/readings";
import { currentRow, found } from "../state/searches";
import { chunkBox, middleOfBlock, middleOfChunk, placeOf } from "./places";
import { ringAround } from "./player";
import { BORDER } from "./tiles";

const outline = reading(
  () => {
    const [keys, row] = [found.value?.keys, currentRow.value];
    return keys && row && keys.command !== "farm" ? { keys, row } : undefined;
  },
  (fields) => clerk.call("outline", fields),
);

/** It keeps its size at any zoom. */
function tag(place: L.LatLng, text: string, className: string): L.Marker {
  const html = Object.assign(document.createElement("span"), { textContent: text });
  const icon = L.divIcon({ className: `tag ${className}`, iconSize: [0, 0], html });
  return L.marker(place, { icon, interactive: false, keyboard: false });
}

function taggedChunk(chunk: Point, text: string, className: string): L.Layer[] {
  const { x, z } = middleOfChunk(chunk);
  return [chunkBox(chunk, className), tag(placeOf(x + 8, z - 8), text, className)];
}

function adviceOf({ doubts, tests, site }: Recovery): L.Layer[] {
  return [
    ...doubts.flatMap((chunk) => taggedChunk(chunk, "?", "doubt")),
    ...tests.flatMap((chunk, i) => taggedChunk(chunk, String(i + 1), "test")),
    ...(site
      ? [
          ...site.radii.map((radius) => ringAround(site, radius)),
          tag(middleOfBlock(site), site.title, "site"),
        ]
      : []),
  ];
}

export function addMarks(map: L.Map): void {
  const draw = (layersOf: () => L.Layer[]) =>
    effect(() => {
      const group = L.layerGroup(layersOf()).addTo(map);
      return () => group.remove();
    });
  const recovery = computed(() => found.value?.answer.recovery);

  const corners = L.latLngBounds([-BORDER, -BORDER], [BORDER, BORDER]);
  L.rectangle(corners, { className: "border", interactive: false }).addTo(map);
  draw(() => {
    const region = recovery.value?.region ?? preview.value.value?.region;
    return region ? [chunkBox(region, "region", region.width, region.height)] : [];
  });
  draw(() => {
    const chunks = outline.value.value?.chunks ?? [];
    map.getContainer().classList.toggle("has-outline", chunks.length > 0);
    return chunks.map((chunk) => chunkBox(chunk, "found"));
  });
  draw(() =>
    (seenChunks.value.value?.chunks ?? []).map((chunk) =>
      chunkBox(chunk, chunk.isSlime ? "seen" : "seen-bare"),
    ),
  );
  draw(() => (recovery.value ? adviceOf(recovery.value) : []));
}
