// What the forms of all tabs have in common. Whatever comes and goes stands below the button.
import type { ComponentChildren } from "preact";

import type { Keys } from "../engine/protocol";
import { formOf } from "../state/model";
import { preview, seenChunks } from "../state/readings";
import { ask, outcome } from "../state/searches";
import { editAround, editForm, state, update } from "../state/store";
import { type Problem, roughTime } from "../wording";
import { Field, FormContext, OtherFields, Row } from "./field";

export const REGION_KEYS = ["center-block", "radius-blocks", "world"];

/** `radius` is what an empty field stands for. */
export function Region({ radius }: { radius: string }) {
  const { x, z } = state.value.player;
  return (
    <>
      <Row>
        <Field name="center-block" />
        <Field name="radius-blocks" placeholder={radius} />
      </Row>
      <Row>
        <button
          type="button"
          class="small"
          onClick={() => {
            update({ around: `${x}, ${z}` });
          }}
        >
          Around the marker
        </button>
        <Field name="world" />
      </Row>
    </>
  );
}

/** The estimate for the open tab, and not for the one before. */
function ownPreview() {
  return preview.value.input?.command === state.value.tab ? preview.value : {};
}

function problemOfForm(): Problem | undefined {
  if (outcome.value?.kind === "failed") return outcome.value.problem;
  const { problem } = ownPreview();
  // A list of chunks that is still too short is no mistake.
  return seenChunks.value.problem ?? (problem?.key === "chunks" ? undefined : problem);
}

function estimateText(): string {
  const estimate = ownPreview().value;
  if (!estimate) return "";
  return estimate.refusal ? "Too many hits" : `Takes ${roughTime(estimate.seconds)}`;
}

/** Where the form fills the screen, the user would not see that anything happens. */
function bringAnswerIntoSight(form: HTMLFormElement): void {
  const HEADING_PIXELS = 60;
  if (form.getBoundingClientRect().bottom > innerHeight - HEADING_PIXELS)
    form.querySelector(".actions")?.scrollIntoView();
}

interface Props {
  /** Of its button. */
  action: string;
  /** The keys that `children` have fields for. */
  offered: string[];
  children: ComponentChildren;
}

export function SearchForm({ action, offered, children }: Props) {
  const { tab, world, forms } = state.value;
  const problem = problemOfForm();
  const edit = ({ "center-block": around, ...changes }: Keys) => {
    if (around === undefined) editForm(tab, changes);
    else editAround(around);
  };
  const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    ask();
    bringAnswerIntoSight(event.currentTarget);
  };
  const typed = { ...world, ...formOf(state.value, tab) };
  return (
    <FormContext.Provider value={{ typed, edit, fault: { key: problem?.key, id: "form-error" } }}>
      <form id={`${tab}-form`} aria-label={action} onSubmit={submit}>
        {children}
        <OtherFields keys={forms[tab]} offered={offered} />
        <div class="actions">
          <button class="primary">{action}</button>
          <span class="estimate">{estimateText()}</span>
        </div>
        {seenChunks.value.value?.tally && <p id="tally">{seenChunks.value.value.tally}</p>}
        {problem && (
          <p id="form-error" class="error" role="alert">
            {problem.text}
          </p>
        )}
      </form>
    </FormContext.Provider>
  );
}
