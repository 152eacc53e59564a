// The player's world: its seed, its version and its server's rules.
import { filtered, FIELDS, WORLD_KEYS } from "../state/fields";
import { world } from "../state/readings";
import { saveNote } from "../state/saves";
import { editWorld, state } from "../state/store";
import { worded } from "../wording";
import { Field, Folded, FormContext, OtherFields, Row } from "./field";

const IN_SIGHT = ["seed", "edition", "game-version"];
const FOLDED = WORLD_KEYS.filter((key) => !IN_SIGHT.includes(key) && !FIELDS.get(key)?.isRare);

function notesOnWorld(): string[] {
  const { world: typed, viewSeed, tried } = state.value;
  const shown = world.value.value;
  const notes = [
    ...(saveNote.value ? [saveNote.value.text] : []),
    ...(tried !== "" && tried === typed.seed
      ? [
          "This seed is one of those that fit your chunks. Its farms are real only if it is your world's.",
        ]
      : []),
    ...(shown && (viewSeed !== "" || shown.hasMoreSeeds)
      ? [`The map shows the seed ${shown.seed}.`]
      : []),
    ...(shown?.notes.map(worded) ?? []),
  ];
  return notes.length > 0
    ? notes
    : ["You can also drop a level.dat, a zip of your world or a server's settings on this page."];
}

export function WorldForm() {
  const typed = state.value.world;
  const isSeedSought = state.value.tab === "recover" && !typed.seed?.trim();
  const { problem } = world.value;
  const fault = isSeedSought && problem?.key === "seed" ? undefined : problem;
  const hasWarning = saveNote.value ?? world.value.value?.notes.some(({ isWarning }) => isWarning);
  const error = saveNote.value?.isError ? saveNote.value.text : fault?.text;
  return (
    <FormContext.Provider
      value={{ typed, edit: editWorld, fault: { key: fault?.key, id: "world-notes" } }}
    >
      <section id="world-form" aria-label="Your world">
        <Field name="seed" />
        <Row>
          <Field name="edition" />
          <Field name="game-version" />
        </Row>
        <OtherFields keys={filtered(typed, (key) => !FOLDED.includes(key))} offered={IN_SIGHT} />
        <Folded title="Servers and world types" names={FOLDED} />
        {/* Its height is fixed, so that nothing below it moves. */}
        <p
          id="world-notes"
          class={error ? "error" : hasWarning ? "warning" : "hint"}
          aria-live="polite"
        >
          {error ?? notesOnWorld().join(" ")}
        </p>
      </section>
    </FormContext.Provider>
  );
}
