// The fields of a form, each as state/fields.ts describes it.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";

import type { Keys } from "../engine/protocol";
import { type Field as Description, FIELDS, inForce, isOn } from "../state/fields";

export interface Form {
  /** Its own fields, and those that decide whether they are off. */
  typed: Keys;
  edit: (changes: Keys) => void;
  /** The key of the field at fault, and the id of the message about it. */
  fault: { key: string | undefined; id: string };
}

export const FormContext = createContext<Form>({
  typed: {},
  edit: () => undefined,
  fault: { key: undefined, id: "" },
});

/** A key that the page does not know gets a field too, so that it can be removed. */
function describe(name: string): Description {
  return FIELDS.get(name) ?? { label: `“${name}” from the address`, isRare: true };
}

/** `own` overrides what the table says. */
export function Field({
  name,
  rows,
  ...own
}: { name: string; rows?: number } & Partial<Description>) {
  const { typed, edit, fault } = useContext(FormContext);
  const { label, placeholder, on, choices, isCount, isOff } = { ...describe(name), ...own };
  const value = typed[name] ?? "";
  const common = {
    name: FIELDS.has(name) ? name : undefined, // any other might hide a property of its form
    disabled: isOff?.(typed),
    "aria-invalid": fault.key === name,
    "aria-describedby": fault.key === name ? fault.id : undefined,
  };
  const take = ({ currentTarget }: { currentTarget: { value: string } }) => {
    edit({ [name]: currentTarget.value });
  };

  if (on !== undefined) {
    const toggle = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
      edit({ [name]: currentTarget.checked ? on : "" });
    };
    return (
      <label class="check">
        <input type="checkbox" {...common} checked={isOn(value)} onChange={toggle} /> {label}
      </label>
    );
  }
  const text = { ...common, value, placeholder, onInput: take, spellcheck: false };
  return (
    <label>
      <span>{label}</span>
      {choices ? (
        <select {...common} value={value} onChange={take}>
          {choices.map(([choice, words]) => (
            <option key={choice} value={choice}>
              {words}
            </option>
          ))}
          {choices.every(([choice]) => choice !== value) && <option value={value}>{value}</option>}
        </select>
      ) : rows ? (
        <textarea {...text} rows={rows} autocapitalize="off" />
      ) : (
        <input
          {...text}
          inputMode={isCount ? "numeric" : "text"}
          autocomplete="off"
          autocapitalize="off"
        />
      )}
    </label>
  );
}

export function Row({ children }: { children: ComponentChildren }) {
  return <div class="row">{children}</div>;
}

/** Fields for those of the keys that the form does not offer. The address has brought them. */
export function OtherFields({ keys, offered }: { keys: Keys; offered: string[] }) {
  const [brought] = useState(new Set<string>());
  for (const [name, value] of Object.entries(keys)) {
    if (value !== "" && !offered.includes(name)) brought.add(name);
  }
  const names = [...brought].filter((name) => name in keys); // one that is being emptied stays
  return (
    <div class="row">
      {names.map((name) => (
        <Field key={name} name={name} />
      ))}
    </div>
  );
}

/** Fields that few need. While they are folded away, those in force are named. */
export function Folded({ title, names }: { title: string; names: string[] }) {
  const { typed, edit } = useContext(FormContext);
  const [isOpen, setOpen] = useState(false);
  const values = inForce(typed);
  const settings = names.flatMap((name) => {
    const [{ label, on }, value] = [describe(name), values[name]];
    if (value === undefined || (on && !isOn(value))) return [];
    return on ? label : `${label} ${value}`;
  });
  const summary = useRef<HTMLElement>(null);
  const clear = () => {
    summary.current?.focus(); // the button is about to go
    edit(Object.fromEntries(names.map((name) => [name, ""])));
  };
  return (
    <div>
      <details
        onToggle={({ currentTarget }) => {
          setOpen(currentTarget.open);
        }}
      >
        <summary ref={summary}>{title}</summary>
        <div class="row">
          {names.map((name) => (
            <Field key={name} name={name} />
          ))}
        </div>
      </details>
      {!isOpen && settings.length > 0 && (
        <p class="in-force">
          <span>{settings.join(" · ")}</span>
          <button type="button" class="small" onClick={clear}>
            Reset
          </button>
        </p>
      )}
    </div>
  );
}
