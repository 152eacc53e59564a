// Between the game's coordinates and Leaflet's.
import L from "leaflet";

import type { Point } from "../engine/protocol";

/** North is up, so latitude is minus z. */
export function placeOf(x: number, z: number): L.LatLng {
  return L.latLng(-z, x);
}

export function middleOfBlock({ x, z }: Point): L.LatLng {
  return placeOf(x + 0.5, z + 0.5);
}

export function blockAt(place: L.LatLng): Point {
  return { x: Math.floor(place.lng), z: Math.floor(-place.lat) };
}

export function chunkOf({ x, z }: Point): Point {
  return { x: Math.floor(x / 16), z: Math.floor(z / 16) };
}

/** The block in its middle. */
export function middleOfChunk({ x, z }: Point): Point {
  return { x: 16 * x + 8, z: 16 * z + 8 };
}

export function chunkBox({ x, z }: Point, className: string, width = 1, height = 1): L.Rectangle {
  const corners = L.latLngBounds(
    placeOf(16 * x, 16 * z),
    placeOf(16 * (x + width), 16 * (z + height)),
  );
  return L.rectangle(corners, { className, interactive: false });
}
