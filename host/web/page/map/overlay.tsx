// What lies on top of the map: "Go to", the key, and the coordinates under the pointer.
import { useState } from "preact/hooks";

import { reader } from "../engine/engine";
import { reading } from "../state/readings";
import { goTo, state, update, view } from "../state/store";
import { blockText, chunkText, problemOf } from "../wording";
import { Key } from "./key";
import { oddsSource } from "./layers";
import { pointed } from "./map";
import { oddsIn } from "./odds";
import { chunkOf } from "./places";

const odds = reading(
  () =>
    oddsSource.value && {
      keys: oddsSource.value.keys,
      ...chunkOf(pointed.value ?? view.value),
    },
  async ({ x, z }) => {
    const source = oddsSource.peek();
    return source && oddsIn({ x, z, step: 1, cells: 1 }, source);
  },
);

function GoTo() {
  const text = state.value.goTo;
  const [fault, setFault] = useState<{ text: string; why: string }>();
  const why = fault?.text === text ? fault.why : undefined;
  const submit = (event: Event) => {
    event.preventDefault();
    reader.call("place", { text }).then(goTo, (error: unknown) => {
      setFault({ text, why: problemOf(error).text });
    });
  };
  return (
    <form id="go-to" onSubmit={submit}>
      <input
        name="go-to"
        aria-label="Go to"
        aria-invalid={why !== undefined}
        placeholder="Go to X, Z"
        enterKeyHint="go"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => {
          update({ goTo: event.currentTarget.value });
        }}
      />
      <button>Go</button>
      {why && (
        <p class="error" role="alert">
          {why}
        </p>
      )}
    </form>
  );
}

function Pointer() {
  const block = pointed.value ?? view.value;
  const chunk = chunkOf(block);
  const region = `region ${Math.floor(chunk.x / 32)}, ${Math.floor(chunk.z / 32)}`;
  return (
    <p id="pointer">
      <span>{blockText(block)}</span> <span>{chunkText(chunk)}</span>{" "}
      {odds.value.value ? (
        <span>{odds.value.value.text}</span>
      ) : (
        <span class="region">{region}</span>
      )}
    </p>
  );
}

export function Overlay() {
  return (
    <>
      <GoTo />
      <Key />
      <Pointer />
    </>
  );
}
