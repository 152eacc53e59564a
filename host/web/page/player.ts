// The marker for the player, with the ring in which slimes spawn and its score.
import L from "leaflet";

import { element } from "./dom";
import { Engine, latestOnly } from "./engine";
import { type Block, blockAt, placeOf } from "./map";
import type { Keys } from "./protocol";

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Player {
  block: Block = { x: 0, z: 0 };
  private readonly engine = new Engine();
  private readonly label = element("output", { id: "score" });
  private readonly marker = L.marker([0, 0], {
    draggable: true,
    autoPan: true,
    title: "Where you stand. Drag it, or use the arrow keys.",
    icon: L.divIcon({
      className: "player",
      iconSize: [28, 28],
      html: element("span", {}, this.label),
    }),
  });
  private readonly rings = [0, 1].map(() =>
    L.circle([0, 0], { radius: 0, className: "ring", interactive: false }),
  );
  private readonly layers = L.layerGroup([...this.rings, this.marker]);
  private farm: { keys: Keys; seed: string } | undefined;

  /** `onMoved` is told of the moves that the user makes. */
  constructor(
    private readonly map: L.Map,
    private readonly onMoved: (block: Block) => void,
  ) {
    this.marker.on("drag", () => {
      this.follow(blockAt(this.marker.getLatLng()));
    });
    this.marker.on("dragend", () => {
      this.moveByUser(this.block);
    });
    this.marker.on("keydown", ({ originalEvent: event }) => {
      const step = ARROWS[event.key];
      if (!step) return;
      L.DomEvent.stop(event);
      const length = event.shiftKey ? 16 : 1;
      this.moveByUser({ x: this.block.x + step[0] * length, z: this.block.z + step[1] * length });
    });
  }

  /** Scores by these keys of a farm search from now on, or hides. */
  scoreBy(farm: { keys: Keys; seed: string } | undefined): void {
    this.farm = farm;
    if (farm) this.layers.addTo(this.map);
    else this.layers.remove();
    this.rescore(this.block);
  }

  moveTo(block: Block): void {
    this.marker.setLatLng(placeOf(block.x + 0.5, block.z + 0.5));
    this.follow(block);
  }

  moveByUser(block: Block): void {
    this.moveTo(block);
    this.onMoved(block);
  }

  private follow(block: Block): void {
    this.block = block;
    for (const ring of this.rings) ring.setLatLng(placeOf(block.x + 0.5, block.z + 0.5));
    this.rescore(block);
  }

  private readonly rescore = latestOnly(async (block: Block) => {
    if (!this.farm) return;
    const { text, radii } = await this.engine
      .call("score", { ...this.farm, ...block })
      .catch(() => ({ text: "", radii: [] }));
    this.label.value = text;
    this.rings.forEach((ring, i) => ring.setRadius(radii[i] ?? 0));
  });
}
