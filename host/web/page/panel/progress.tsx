// The running search, whichever tab it belongs to.
import { useEffect, useRef, useState } from "preact/hooks";

import type { Estimate } from "../engine/protocol";
import { latestOrders, type Running } from "../state/searches";
import { capitalized, roughTime, sentence } from "../wording";

const TICK_MS = 100;

/** The bar goes back only if the search turns out much longer. */
const WORTH_GOING_BACK = 0.15;

function timeLeft(estimate: Estimate, elapsed: number): { seconds: number; isLeast: boolean } {
  const untilLimit = Math.max((estimate.limit ?? Infinity) - elapsed, 0);
  const left = latestOrders?.left ?? {
    seconds: Math.max(estimate.seconds - elapsed, 0),
    isLeast: false,
  };
  return left.seconds < untilLimit ? left : { seconds: untilLimit, isLeast: false };
}

export function Progress({ running, onStop }: { running: Running; onStop: () => void }) {
  const [now, setNow] = useState(running.began);
  const share = useRef(0);
  useEffect(() => {
    const timer = setInterval(() => {
      setNow(performance.now());
    }, TICK_MS);
    return () => {
      clearInterval(timer);
    };
  }, []);

  const { estimate, isStopping } = running;
  if (!estimate) return null;
  const elapsed = Math.max(now - running.began, 0) / 1000;
  const { seconds, isLeast } = timeLeft(estimate, elapsed);
  const done = elapsed / (elapsed + seconds + TICK_MS / 1000);
  if (done > share.current || done < share.current - WORTH_GOING_BACK) share.current = done;
  const left =
    isLeast && seconds < 1
      ? "Looking further"
      : `${capitalized(roughTime(seconds, isLeast ? "at least" : "about"))} left`;
  return (
    <div id="progress">
      <div class="actions">
        <button type="button" id="stop" disabled={isStopping} onClick={onStop}>
          Stop
        </button>
        <span id="time-left" class="estimate">
          {isStopping ? "Gathering what was found" : left}
        </span>
      </div>
      <progress value={share.current} aria-label="Progress" />
      <p class="hint">
        {sentence(`Searching ${latestOrders?.isOnGpu ? "on the GPU " : ""}for ${estimate.title}`)}
      </p>
      {latestOrders?.best && <p id="best-so-far">The best so far: {latestOrders.best}.</p>}
    </div>
  );
}
