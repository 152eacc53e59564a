// All that the page knows and does not work out. The address and every view are drawn from it.
import type { Keys, Point } from "../engine/protocol";
import { areSame, type Command, keysFor } from "./fields";

/** The block in the middle of the map, which is 2^zoom pixels wide. */
export interface View extends Point {
  zoom: number;
}

/** The fields as they were when a tab's button was pressed. */
export interface Question {
  world: Keys;
  form: Keys;
}

/** The text of a field is held as it was typed. */
export interface State {
  world: Keys;
  tab: Command;
  forms: Record<Command, Keys>;
  /** "Around", which all tabs share. */
  around: string;
  goTo: string;
  asked: Partial<Record<Command, Question>>;
  player: Point;
  /** Without one, the map is on the player. */
  view: View | undefined;
  /** The height of the biomes. */
  viewY: number | undefined;
  /** That of a row, in a search of several seeds. */
  viewSeed: string;
  /** The seed that was last taken from the Seed tab's list. */
  tried: string;
  /** Whether the Seed tab shows the typed seed's chunks, in place of the odds. */
  showsSeed: boolean;
}

export const FIRST_FORMS: Record<Command, Keys> = {
  farm: {},
  find: { pattern: "3x2", nearest: "10" },
  largest: { largest: "group" },
  recover: {},
};

export function formOf(state: State, command: Command): Keys {
  return { ...state.forms[command], "center-block": state.around };
}

/** What a tab's button would ask now. */
export function typedKeys(state: State, command: Command): Keys {
  return keysFor(command, state.world, formOf(state, command));
}

/** What it has asked, unless that was about another world than the one in the fields. */
export function askedKeys(state: State, command: Command): Keys | undefined {
  const question = state.asked[command];
  if (!question) return undefined;
  const keys = keysFor(command, question.world, question.form);
  return areSame(keys, keysFor(command, state.world, question.form)) ? keys : undefined;
}
