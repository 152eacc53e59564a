// How the open tab's search stands, and its answer.
import { useRef } from "preact/hooks";

import type { Estimate } from "../engine/protocol";
import { areSame } from "../state/fields";
import { typedKeys } from "../state/model";
import { type Found, insist, missed, outcome, running, stop } from "../state/searches";
import { state } from "../state/store";
import { roughTime, sentence, worded } from "../wording";
import { ListExports } from "./exports";
import { CopyButton, Notes } from "./parts";
import { Progress } from "./progress";
import { Rows } from "./rows";
import { Seeds } from "./seeds";
import { TAB_NAMES } from "./tabs";

/** A longer search is left to the program. */
const LONGEST_SECONDS = 3600;

function Offer({ estimate, onInsist }: { estimate: Estimate; onInsist: () => void }) {
  const { command, refusal, seconds } = estimate;
  if (command === undefined) return null;
  return (
    <>
      <p>The slimelab program does it with this command, and can use a GPU:</p>
      <pre id="command" tabIndex={0}>
        {command}
      </pre>
      <div class="actions">
        <CopyButton label="Copy the command" text={command} />
        {!refusal && seconds <= LONGEST_SECONDS && (
          <button type="button" onClick={onInsist}>
            Search here anyway
          </button>
        )}
      </div>
    </>
  );
}

function Results({ found }: { found: Found }) {
  const { keys, answer, estimate, seconds } = found;
  const isStale = !areSame(keys, typedKeys(state.value, state.value.tab));
  return (
    <>
      <p id="asked" class="hint">
        {sentence(estimate.title)} {answer.atCenter}{" "}
        {isStale ? (
          <strong>The fields have changed since.</strong>
        ) : (
          <span id="took">It took {seconds.toFixed(seconds < 10 ? 2 : 0)} s.</span>
        )}
      </p>
      <section id="results" aria-label="Results">
        <Notes notes={estimate.notes.filter(({ isWarning }) => isWarning)} kind="warnings" />
        {answer.recovery ? (
          <Seeds recovery={answer.recovery} count={answer.count} />
        ) : (
          answer.count > 0 && <Rows found={found} />
        )}
        {answer.count > 0 && <ListExports found={found} />}
        <Notes notes={answer.notes} />
      </section>
    </>
  );
}

/** Its name for style sheets, and its heading. */
function standing(): [phase: string, heading: string] {
  const own = outcome.value;
  if (!own) return running.value ? ["running", "Searching."] : ["idle", ""];
  if (own.kind === "failed") return ["failed", ""];
  if (own.kind === "found")
    return [own.answer.complete ? "done" : "stopped", worded(own.answer.summary)];
  const { refusal, seconds } = own.estimate;
  return [
    "too-long",
    refusal ? worded(refusal) : `This search would take ${roughTime(seconds)} here.`,
  ];
}

export function Status() {
  const own = outcome.value;
  const [phase, heading] = standing();
  const section = useRef<HTMLElement>(null);

  // A button that is about to go hands the focus on.
  const keepingFocus = (action: () => void) => () => {
    section.current?.focus({ preventScroll: true });
    action();
  };
  return (
    <section id="status" data-state={phase} aria-label="The search" tabIndex={-1} ref={section}>
      {missed.value && (
        <p class="error" role="alert">
          The search in the {TAB_NAMES[missed.value.command]} tab has failed.{" "}
          {missed.value.problem.text}
        </p>
      )}
      <p id="status-text" role="status">
        {heading}
      </p>
      {running.value && (
        <Progress key={running.value.began} running={running.value} onStop={keepingFocus(stop)} />
      )}
      {own?.kind === "too-long" && (
        <Offer estimate={own.estimate} onInsist={keepingFocus(insist)} />
      )}
      {own?.kind === "found" && <Results key={own} found={own} />}
    </section>
  );
}
