// What the map's colours mean, and the height of its biomes.
import { world } from "../state/readings";
import { found } from "../state/searches";
import { state, update, view } from "../state/store";
import { biomeHeight, biomesInSight, hidesWorld, oddsSource } from "./layers";
import { lastOddsZoom } from "./odds";
import { DENSITY_ZOOM } from "./tiles";

type Entry = [colour: string, meaning: string];

const LOWEST_FEET = -63;

/** On a small screen it would hide too much, so it starts folded there. */
const startsOpen = matchMedia("(min-width: 900px) and (min-height: 500px)").matches;

function entriesOfWorld(): Entry[] {
  const { zoom } = view.value;
  const shown = world.value.value;
  if (!shown) return [["unknown", "not known"]];
  const density = zoom >= DENSITY_ZOOM - 1 ? "density of slime" : "density of slime, sampled";
  return [
    ["slime", zoom > DENSITY_ZOOM ? "slime chunk" : density],
    ...shown.biomes
      .filter(({ index }) => biomesInSight.value.includes(index))
      .map(({ name, percent }): Entry => [
        name,
        `${name.replaceAll("_", " ")}: ${percent === 0 ? "no slimes" : `${percent}% of slimes`}`,
      ]),
  ];
}

function entriesOfOdds(): Entry[] {
  const source = oddsSource.value;
  if (!source) return [["unknown", "not known"]];
  if (view.value.zoom < lastOddsZoom(source)) return [["unknown", "zoom in to see the odds"]];
  return [
    ["slime", "slime in all seeds found"],
    ["likely", "in some; stronger in more"],
    ["ground", "in none"],
  ];
}

function entriesOfList(): Entry[] {
  const { doubts = [], tests = [] } = found.value?.answer.recovery ?? {};
  const entries: Entry[] = [
    ["seen", "seen: slime"],
    ["muted", "seen: no slime"],
  ];
  if (doubts.length > 0) entries.push(["danger", "doubted"]);
  if (tests.length > 0) entries.push(["focus", "to test next"]);
  return entries;
}

export function Key() {
  const entries = [
    ...(hidesWorld.value ? entriesOfOdds() : entriesOfWorld()),
    ...(state.value.tab === "recover" ? entriesOfList() : []),
  ];
  const shown = hidesWorld.value ? undefined : world.value.value;
  return (
    <details id="key" open={startsOpen}>
      <summary>Key</summary>
      {!!shown?.biomes.length && (
        <label>
          Biomes at height {biomeHeight.value}
          <input
            id="view-y"
            type="range"
            min={LOWEST_FEET}
            max={shown.highestFloor}
            value={biomeHeight.value}
            onInput={(event) => {
              update({ viewY: event.currentTarget.valueAsNumber });
            }}
          />
        </label>
      )}
      <ul>
        {entries.map(([colour, meaning]) => (
          <li key={meaning}>
            <i style={{ background: `var(--${colour})` }} />
            {meaning}
          </li>
        ))}
      </ul>
    </details>
  );
}
