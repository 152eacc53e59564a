// Small parts of an answer.
import copy from "copy-to-clipboard";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

import type { Note } from "../engine/protocol";
import { capitalized, grouped, worded } from "../wording";

const ROWS_AT_ONCE = 20;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [said, say] = useState("");
  const click = async () => {
    say((await copy(text)) ? "Copied" : "Not copied");
    setTimeout(say, 1500, "");
  };
  // The label keeps the button's size while the reply stands in its place.
  return (
    <button type="button" class="copy" title={text} onClick={() => void click()}>
      <span style={{ opacity: said ? 0 : 1 }}>{label}</span>
      <span aria-live="polite">{said}</span>
    </button>
  );
}

/** A row's heading and its facts, as a button. */
export function Place(props: { title: string; facts: string[]; onClick: () => void }) {
  return (
    <button type="button" class="place" onClick={props.onClick}>
      <strong>{capitalized(props.title)}</strong>
      {props.facts.map((fact) => (
        <span key={fact}> {fact}</span>
      ))}
    </button>
  );
}

export function Notes({ notes, kind = "notes" }: { notes: Note[]; kind?: string }) {
  return (
    <ul class={kind}>
      {notes.map((note, i) => (
        <li key={i}>{worded(note)}</li>
      ))}
    </ul>
  );
}

interface ListProps<Item> {
  items: Item[];
  /** Of all that were found, which may be more than the page lists. */
  count: number;
  /** Those to show at first. */
  first?: number;
  draw: (item: Item) => ComponentChildren;
}

/** Some items at a time. */
export function LongList<Item>({ items, count, first = ROWS_AT_ONCE, draw }: ListProps<Item>) {
  const [shown, setShown] = useState(first);
  const tally = useRef<HTMLParagraphElement>(null);
  const hasMore = shown < items.length;
  const showMore = () => {
    if (shown + ROWS_AT_ONCE >= items.length) tally.current?.focus({ preventScroll: true });
    setShown(shown + ROWS_AT_ONCE);
  };
  return (
    <>
      <ol class="rows">{items.slice(0, shown).map(draw)}</ol>
      {count > first && (
        <div class="actions">
          {hasMore && (
            <button type="button" onClick={showMore}>
              Show more
            </button>
          )}
          <p id="listed" class="hint" tabIndex={-1} ref={tally}>
            {grouped(Math.min(shown, items.length))} of {grouped(count)}.
            {count > items.length &&
              ` The page lists the first ${grouped(items.length)}, and the CSV has all.`}
          </p>
        </div>
      )}
    </>
  );
}
