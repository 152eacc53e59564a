// The marker for the player, with the ring in which slimes spawn and its score.
import { batch, computed, effect } from "@preact/signals";
import L from "leaflet";

import type { Point } from "../engine/protocol";
import { dragged, score } from "../state/readings";
import { putPlayer, state } from "../state/store";
import { blockAt, middleOfBlock } from "./places";

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The pixels that arrow keys leave between the marker and the map's edge. */
const MARGIN: L.PointTuple = [60, 60];

export function ringAround(block: Point, radius: number): L.Circle {
  return L.circle(middleOfBlock(block), { radius, className: "ring", interactive: false });
}

export function addPlayer(map: L.Map): void {
  const label = Object.assign(document.createElement("output"), { id: "score" });
  const dot = document.createElement("span");
  dot.append(label);
  const marker = L.marker([0, 0], {
    draggable: true,
    autoPan: true,
    title: "Where you stand. Drag it, or use the arrow keys.",
    icon: L.divIcon({ className: "player", iconSize: [28, 28], html: dot }),
  }).addTo(map);

  marker.on("drag", () => {
    dragged.value = blockAt(marker.getLatLng());
  });
  marker.on("dragend", () => {
    batch(() => {
      putPlayer(blockAt(marker.getLatLng()));
      dragged.value = undefined;
    });
  });
  marker.on("keydown", ({ originalEvent: event }) => {
    const step = ARROWS[event.key];
    if (!step) return;
    L.DomEvent.stop(event);
    const { x, z } = state.peek().player;
    const length = event.shiftKey ? 16 : 1;
    putPlayer({ x: x + step[0] * length, z: z + step[1] * length });
    map.panInside(marker.getLatLng(), { padding: MARGIN, animate: false });
  });

  const player = computed(() => state.value.player);
  effect(() => {
    marker.setLatLng(middleOfBlock(player.value));
  });
  effect(() => {
    const { text = "", radii = [] } = score.value.value ?? {};
    label.value = text;
    const rings = L.layerGroup(
      radii.map((radius) => ringAround(dragged.value ?? player.value, radius)),
    );
    rings.addTo(map);
    return () => rings.remove();
  });
}
