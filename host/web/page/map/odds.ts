// The odds of slime under the seeds that a recovery has found.
import { painter, type Reply } from "../engine/engine";
import type { Grid } from "../engine/protocol";
import type { Found } from "../state/searches";
import { DENSITY_ZOOM } from "./tiles";

/** The odds of a tile test each of its chunks in each seed. So many tests take about a second. */
const MOST_TESTS = 3e8;

/** The recovery whose seeds the engine has. */
let kept: Found | undefined;

export function oddsIn(grid: Grid, source: Found): Promise<Reply<"odds">> {
  const { keys, answer, bytes } = source;
  if (kept !== source) void painter.call("candidates", { keys }, [bytes.slice(answer.csvSize)]);
  kept = source;
  return painter.call("odds", grid);
}

/** Farther out, the odds over so many seeds would take too long. */
export function lastOddsZoom({ answer }: Found): number {
  const chunksAcross = Math.sqrt(MOST_TESTS / (answer.recovery?.candidates ?? 1));
  return Math.max(DENSITY_ZOOM + 1, Math.ceil(Math.log2(16 / chunksAcross)));
}
