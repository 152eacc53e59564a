// The four tabs, and the form of each.
import { type Command, COMMANDS } from "../state/fields";
import { editForm, state, update } from "../state/store";
import { Field, Folded, Row } from "./field";
import { PatternGrid } from "./pattern-grid";
import { Region, REGION_KEYS, SearchForm } from "./search-form";

export const TAB_NAMES: Record<Command, string> = {
  farm: "Farm",
  find: "Pattern",
  largest: "Largest",
  recover: "Seed",
};

function FarmForm() {
  const folded = ["floors", "stand", "inner", "outer", "at-least", "fewest", "stop-after"];
  return (
    <SearchForm
      action="Find the best farms"
      offered={[...REGION_KEYS, "mask", "best", "frontier", "all-seeds", ...folded]}
    >
      <p class="hint">
        Where to stand so that most slime is in range. Click the map to try a spot.
      </p>
      <Region radius="16,000" />
      <div class="row wide-first">
        <Field name="mask" />
        <Field name="best" />
      </div>
      <Row>
        <Field name="frontier" />
        <Field name="all-seeds" />
      </Row>
      <Folded title="Floors, ranges of spawning and time" names={folded} />
    </SearchForm>
  );
}

function PatternForm() {
  const clear = () => {
    editForm("find", { pattern: "" });
  };
  return (
    <SearchForm
      action="Find the pattern"
      offered={[...REGION_KEYS, "pattern", "orientations", "nearest", "mismatches"]}
    >
      <div class="drawing">
        <PatternGrid />
        <div class="column">
          <Field name="pattern" />
          <p class="hint">
            Click a square for slime, and again for no slime. Or type 4x2, or ##./.##
          </p>
          <button type="button" class="small" onClick={clear}>
            Clear
          </button>
        </div>
      </div>
      <Field name="orientations" />
      <Region radius="80,000" />
      <Row>
        <Field name="nearest" />
        <Field name="mismatches" />
      </Row>
    </SearchForm>
  );
}

function LargestForm() {
  return (
    <SearchForm
      action="Find the largest"
      offered={[...REGION_KEYS, "largest", "best", "min-side", "all-seeds"]}
    >
      <Field name="largest" />
      <Region radius="80,000" />
      <Row>
        <Field name="best" />
        <Field name="min-side" />
      </Row>
      <Field name="all-seeds" />
    </SearchForm>
  );
}

function SeedForm() {
  const toggle = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    update({ showsSeed: currentTarget.checked });
  };
  return (
    <SearchForm action="Find the seed" offered={["chunks", "mismatches", "radius-blocks"]}>
      <p class="hint">
        Find a world's seed from 15 or more of its slime chunks. Click each on the map, or twice for
        a chunk that has no slimes. The map hides the chunks of the seed above, as that may be
        another world's.
      </p>
      <label class="check">
        <input type="checkbox" name="show-seed" checked={state.value.showsSeed} onChange={toggle} />
        Show that seed's chunks
      </label>
      <Field name="chunks" rows={3} />
      <Row>
        <Field name="center-block" placeholder="your chunks" />
        <Field name="radius-blocks" placeholder="256" />
      </Row>
      <Row>
        <Field name="mismatches" placeholder="2" />
        <p class="hint">The farm and the chunks to test are sought in that square.</p>
      </Row>
    </SearchForm>
  );
}

const FORMS = { farm: FarmForm, find: PatternForm, largest: LargestForm, recover: SeedForm };

export function Tabs() {
  const { tab } = state.value;
  const Form = FORMS[tab];
  return (
    <>
      <fieldset id="tabs" aria-label="What to search for">
        {COMMANDS.map((command) => (
          <label key={command}>
            <input
              type="radio"
              name="command"
              value={command}
              checked={command === tab}
              onChange={() => {
                update({ tab: command });
              }}
            />
            <span>{TAB_NAMES[command]}</span>
          </label>
        ))}
      </fieldset>
      <Form />
    </>
  );
}
