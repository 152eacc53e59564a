// Joins the parts of the page. What the user does changes the address, and the page follows that.
import { areSame, numbersIn, readAddress, type State, writeAddress } from "./address";
import { Asking } from "./asking";
import { byId, download, element, grouped, unpacked } from "./dom";
import { Engine } from "./engine";
import { clearError, fill, keysOf, showError } from "./forms";
import { type Block, blockAt, placeOf, WorldMap } from "./map";
import { Player } from "./player";
import type { Keys, Row, World } from "./protocol";
import { QuestionForms } from "./questions";
import { type Found, ResultList } from "./results";
import { listenForSaves, type Save } from "./save";
import { threadsFor, warmUp } from "./search";
import { worded } from "./wording";
import { mapEngine } from "./tiles";

const MASK_KEYS = ["mask", "floors", "stand", "inner", "outer", "y-offset"];
const FARTHEST_BLOCK = 2 ** 34;

const worldForm = byId("world-form", HTMLFormElement);
const heightField = byId("view-y", HTMLInputElement);
const clerk = new Engine();
const map = new WorldMap();
const asking = new Asking(clerk);
const player = new Player(map.leaflet, (block) => {
  forms.centerOn(block);
  map.setOutline([]);
  setView({ player: `${block.x},${block.z}` });
});
const forms = new QuestionForms(map.leaflet, {
  onEdit: followForm,
  onAsk: (question) => {
    go({ ...state, world: keysOf(worldForm), question }, true);
  },
});
const results = new ResultList(clerk, { onRow: visit, onSeed: useSeed });

let state: State = { world: {}, question: {}, view: {} };
let world: World | undefined;

function blockIn(text: string | undefined): Block | undefined {
  const [x, z] = numbersIn(text, 2) ?? [];
  return x === undefined || z === undefined || Math.max(Math.abs(x), Math.abs(z)) > FARTHEST_BLOCK
    ? undefined
    : { x, z };
}

function setView(keys: Keys): void {
  state = { ...state, view: { ...state.view, ...keys } };
  writeAddress(state, "replaceState");
}

/** A new step in the history. `asksAgain` also runs a question that has not changed. */
function go(next: State, asksAgain = false): void {
  const isNew = !areSame(next.world, state.world) || !areSame(next.question, state.question);
  const view = Object.fromEntries(Object.entries(next.view).filter(([key]) => key !== "view-seed"));
  writeAddress({ ...next, view }, isNew ? "pushState" : "replaceState");
  followAddress({ asksAgain, flies: true });
}

function followAddress({ asksAgain = false, flies = false } = {}): void {
  const before = state;
  state = readAddress();
  const isNewWorld = !world || !areSame(before.world, state.world);
  if (isNewWorld) fill(worldForm, state.world);
  if (isNewWorld || ["view-y", "view-seed"].some((key) => before.view[key] !== state.view[key]))
    void showWorld();

  const standing = blockIn(state.view.player) ??
    blockIn(state.question["center-block"]) ?? { x: 0, z: 0 };
  player.moveTo(standing);
  const hasView = state.view.view !== undefined;
  const [x = standing.x, z = standing.z, zoom = 0] = numbersIn(state.view.view, 3) ?? [];
  if (blockIn(`${x},${z}`) && (!hasView || before.view.view !== state.view.view))
    map.leaflet.setView(placeOf(x, z), zoom, { animate: false });

  if (isNewWorld || asksAgain || !areSame(before.question, state.question)) {
    if (!asksAgain) forms.centerOn(standing);
    forms.question = state.question;
    ask(flies || !hasView);
  }
  followForm();
}

async function showWorld(): Promise<void> {
  const { world: keys, view } = state;
  const isBedrock = keys.edition === "bedrock";
  for (const field of worldForm.querySelectorAll<HTMLInputElement>("[data-java]"))
    field.disabled = isBedrock;
  let error: unknown;
  const read = (from: Keys) => mapEngine.call("world", { keys: from });
  const shown = await read(
    view["view-seed"] === undefined ? keys : { ...keys, seed: view["view-seed"] },
  ).catch((cause: unknown) => {
    error = cause;
    // A seed is sought on the lines of any world.
    return read({ seed: "0" }).then((any) => ({ ...any, seed: "" }));
  });
  if (keys !== state.world && !areSame(keys, state.world)) return;
  world = shown;
  if (error === undefined) clearError(worldForm);
  else if (state.question.command !== "recover" || "seed" in keys) showError(worldForm, error);
  const notes =
    view["view-seed"] === undefined
      ? shown.notes.map(worded)
      : [`The map shows the seed ${shown.seed}.`];
  byId("world-notes", HTMLElement).replaceChildren(
    ...notes.map((note) => element("li", {}, note)),
  );

  const [y = shown.lowestFloor] = numbersIn(view["view-y"], 1) ?? [];
  heightField.max = String(shown.highestFloor);
  heightField.value = String(y);
  byId("view-y-text", HTMLElement).textContent = heightField.value;
  byId("height", HTMLElement).hidden = shown.biomes.length === 0;
  map.show({
    keys: error === undefined ? { ...keys, seed: shown.seed } : {},
    world: shown,
    y: heightField.valueAsNumber,
  });
  followForm();
}

/** Brings the estimate and the map into line with the form that is open. */
function followForm(): void {
  const question = forms.question;
  const asked = state.question.command === "farm" ? state.question : {};
  const mask = Object.entries({
    ...asked,
    mask: keysOf(byId("farm-form", HTMLFormElement)).mask,
  }).filter(
    (entry): entry is [string, string] => MASK_KEYS.includes(entry[0]) && entry[1] !== undefined,
  );
  const isRecovering = question.command === "recover";
  map.hideWorld(isRecovering);
  const seed = isRecovering ? "" : (world?.seed ?? "");
  player.scoreBy(
    seed === ""
      ? undefined
      : { keys: { command: "farm", ...state.world, seed, ...Object.fromEntries(mask) }, seed },
  );
  if (world) asking.preview({ keys: { ...state.world, ...question }, form: forms.form });
}

function ask(flies: boolean): void {
  results.clear();
  map.setOutline([]);
  map.setOdds(undefined);
  asking.reset();
  if (state.question.command === undefined) return;
  void asking.ask({ ...state.world, ...state.question }, forms.form, (found, notes) => {
    results.show(found, notes);
    if (flies) byId("status", HTMLElement).scrollIntoView();
    showAnswer(found, flies);
  });
}

function showAnswer({ keys, answer: { rows, odds } }: Found, flies: boolean): void {
  map.setOdds(odds);
  if (flies && odds)
    map.flyTo({ x: 16 * odds.x + 8 * odds.side, z: 16 * odds.z + 8 * odds.side }, 0);
  const visited = flies
    ? rows[0]
    : rows.find((row) => `${row.blockX},${row.blockZ}` === state.view.player);
  if (visited && flies) visit(visited, keys);
  else if (visited) outline(visited, keys);
}

function outline(row: Row, keys: Keys): void {
  if (keys.command === "farm") return;
  void clerk.call("outline", { keys, row }).then(({ chunks }) => {
    map.setOutline(chunks);
  });
}

function visit(row: Row, keys: Keys): void {
  const block = { x: row.blockX, z: row.blockZ };
  if (world && row.seed !== world.seed) {
    setView({ "view-seed": row.seed });
    void showWorld();
  }
  setView({ player: `${block.x},${block.z}` });
  player.moveTo(block);
  outline(row, keys);
  map.flyTo(block, 0);
}

function useSeed(seed: string, candidates: number): void {
  forms.question = { ...keysOf(byId("farm-form", HTMLFormElement)), command: "farm" };
  go({ ...state, world: { ...keysOf(worldForm), seed }, question: {} });
  byId("save-note", HTMLElement).textContent =
    candidates > 1
      ? `This seed is one of ${grouped(candidates)} that fit. Its farms are real only if it is your world's; the Seed tab names the best site over all of them.`
      : "";
}

function useSave({ world: keys, center = "0,0", warning }: Save): void {
  go({ world: keys, question: {}, view: { player: center, view: `${center},0` } });
  forms.centerOn(blockIn(center) ?? { x: 0, z: 0 });
  byId("save-note", HTMLElement).textContent = warning ?? "";
}

function takeWorld(event: Event): void {
  event.preventDefault();
  const keys = keysOf(worldForm);
  if (event.target === byId("save-file", HTMLElement) || areSame(keys, state.world)) return;
  byId("save-note", HTMLElement).textContent = "";
  go({ ...state, world: keys, question: {} });
}

worldForm.onchange = worldForm.onsubmit = takeWorld;
heightField.oninput = () => (byId("view-y-text", HTMLElement).textContent = heightField.value);
heightField.onchange = () => {
  setView({ "view-y": heightField.value });
  void showWorld();
};
map.leaflet.on("moveend", () => {
  const { x, z } = map.center;
  if (world) setView({ view: `${x},${z},${Math.round(map.leaflet.getZoom())}` });
});
map.leaflet.on("click", ({ latlng }) => {
  if (forms.command !== "recover") player.moveByUser(blockAt(latlng));
});
byId("show-licences", HTMLElement).onclick = async () => {
  download("licences.txt", await unpacked("licences").blob());
};
listenForSaves(clerk, useSave, (error) => {
  showError(worldForm, error, "seed");
});
addEventListener("popstate", () => {
  followAddress();
});

followAddress();
setTimeout(() => {
  warmUp(threadsFor({}));
}, 1000);
