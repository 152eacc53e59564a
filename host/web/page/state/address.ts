// The state as the part of an address after the '#', and back. docs/web.md lists its keys.
//
// The open tab's fields have the command line's keys, and those of another tab start with its
// command: `find.pattern`. A tab that has searched has its fields as they were then. What has been
// typed since stands beside them: `typed.find.pattern`.
import type { Keys, Point } from "../engine/protocol";
import { type Command, COMMANDS, filtered, WORLD_KEYS } from "./fields";
import { askedKeys, FIRST_FORMS, type State } from "./model";

const OWN_KEYS = [
  ...["command", "tab", "searched", "around", "go-to"],
  ...["player", "view", "view-y", "view-seed", "tried", "show-seed"],
];
const FARTHEST_BLOCK = 2 ** 34;

/** Whole numbers between commas. There are none unless there are so many. */
function numbersIn(text: string | undefined, count: number): number[] {
  const numbers = text?.split(",").map((word) => (/^ *-?\d+ *$/.test(word) ? Number(word) : NaN));
  const isSound = numbers?.length === count && numbers.every((n) => Math.abs(n) <= FARTHEST_BLOCK);
  return isSound ? numbers : [];
}

function blockIn(text: string | undefined): Point | undefined {
  const [x, z] = numbersIn(text, 2);
  return x === undefined || z === undefined ? undefined : { x, z };
}

function withPrefix(prefix: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, value]) => [prefix + key, value]));
}

function afterPrefix(prefix: string, keys: Keys): Keys {
  const own = Object.entries(keys).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]));
}

/** What turns one form into another. */
function changes(from: Keys, to: Keys): Keys {
  return filtered(to, (key, value) => value !== (from[key] ?? ""));
}

const withoutCenter = (form: Keys) => filtered(form, (key) => key !== "center-block");

export function stateIn(address: string): State {
  const keys = Object.fromEntries(new URLSearchParams(address));
  const named = COMMANDS.find((one) => one === (keys.command ?? keys.tab)?.trim().toLowerCase());
  const tab = named ?? "farm";
  const world = filtered(keys, (key) => WORLD_KEYS.includes(key));
  const isOfOpenTab = (key: string) =>
    key === "command" ? !named : ![...OWN_KEYS, ...WORLD_KEYS].includes(key) && !key.includes(".");
  const open = filtered(keys, isOfOpenTab);
  const searched = [...(keys.searched?.split(",") ?? []), ...("command" in keys ? [tab] : [])];

  const forms = { ...FIRST_FORMS };
  const asked: State["asked"] = {};
  for (const command of COMMANDS) {
    const form = command === tab ? open : afterPrefix(`${command}.`, keys);
    if (searched.includes(command)) asked[command] = { world, form };
    forms[command] = {
      ...(asked[command] ? {} : FIRST_FORMS[command]),
      ...withoutCenter(form),
      ...afterPrefix(`typed.${command}.`, keys),
    };
  }
  const [x, z, zoom] = numbersIn(keys.view, 3);
  return {
    world,
    tab,
    forms,
    around: keys.around ?? open["center-block"] ?? "",
    goTo: keys["go-to"] ?? "",
    asked,
    player: blockIn(keys.player) ?? blockIn(open["center-block"]) ?? { x: 0, z: 0 },
    view: x === undefined || z === undefined || zoom === undefined ? undefined : { x, z, zoom },
    viewY: numbersIn(keys["view-y"], 1)[0],
    viewSeed: keys["view-seed"] ?? "",
    tried: keys.tried ?? "",
    showsSeed: keys["show-seed"] === "true",
  };
}

export function addressOf(state: State): string {
  const { tab, player, view } = state;
  const filled = (keys: Keys) => filtered(keys, (_, value) => value !== "");
  const askedForm = (command: Command) =>
    askedKeys(state, command) ? state.asked[command]?.form : undefined;
  const keysOfTab = (command: Command): Keys => {
    const prefix = command === tab ? "" : `${command}.`;
    const [form, typed] = [askedForm(command), state.forms[command]];
    if (!form) return withPrefix(prefix, changes(FIRST_FORMS[command], typed));
    return {
      ...withPrefix(prefix, filled(form)),
      ...withPrefix(`typed.${command}.`, changes(form, typed)),
    };
  };
  const others = COMMANDS.filter((command) => command !== tab);
  const center = askedForm(tab)?.["center-block"] ?? "";
  const keys: Keys = {
    ...(askedForm(tab) ? { command: tab } : tab === "farm" ? {} : { tab }),
    ...filled(state.world),
    ...keysOfTab(tab),
    ...(state.around === center ? {} : { around: state.around }),
    ...Object.fromEntries(others.flatMap((command) => Object.entries(keysOfTab(command)))),
    ...filled({
      searched: others.filter(askedForm).join(),
      "go-to": state.goTo,
      player: `${player.x},${player.z}`,
      view: view ? `${view.x},${view.z},${view.zoom}` : "",
      "view-y": String(state.viewY ?? ""),
      "view-seed": state.viewSeed,
      tried: state.tried,
      "show-seed": state.showsSeed ? "true" : "",
    }),
  };
  return new URLSearchParams(keys).toString().replaceAll("%2C", ",").replaceAll("%3B", ";");
}
