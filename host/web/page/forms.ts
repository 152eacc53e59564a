// Forms whose fields are named as the keys of the address.
import { element, sentence } from "./dom";
import type { Keys } from "./protocol";
import { Refused } from "./wording";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function fieldsOf(form: HTMLFormElement): Field[] {
  return [...form.querySelectorAll<Field>("[name]")];
}

/** Without the fields that are empty or disabled. */
export function keysOf(form: HTMLFormElement): Keys {
  const keys: Keys = {};
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string" && value.trim() !== "") keys[name] = value;
  }
  return keys;
}

export function fill(form: HTMLFormElement, keys: Keys): void {
  for (const field of fieldsOf(form)) {
    const value = keys[field.name] ?? "";
    if (field instanceof HTMLSelectElement) {
      if (value !== "" && ![...field.options].some((option) => option.value === value))
        field.add(new Option(value, value));
      field.value = value;
      field.selectedIndex = Math.max(field.selectedIndex, 0);
    } else if (field instanceof HTMLInputElement && field.type === "checkbox") {
      field.checked = value === field.value;
    } else {
      field.value = value;
    }
  }
}

export function clearError(form: HTMLFormElement): void {
  for (const message of form.querySelectorAll(".error")) message.remove();
  for (const field of fieldsOf(form)) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

/** It goes beside the field at fault or, failing that, the one called `usualKey`. */
export function showError(form: HTMLFormElement, error: unknown, usualKey = ""): void {
  clearError(form);
  const { key = "", source = "", line = 0 } = error instanceof Refused ? error.note : {};
  const called = (wanted: string) => fieldsOf(form).find(({ name }) => name === wanted);
  const own = called(key) ?? called(source);
  const field = own ?? called(usualKey);
  const where = own ? (line > 0 ? `Number ${line}` : "") : source + (line > 0 ? `:${line}` : "");
  const text = sentence(error instanceof Error ? error.message : String(error));
  const message = element(
    "p",
    { className: "error", id: `${form.id}-error`, role: "alert" },
    where === "" ? text : `${where}: ${text}`,
  );
  field?.setAttribute("aria-invalid", "true");
  field?.setAttribute("aria-describedby", message.id);
  const folded = field?.closest("details");
  if (folded) folded.open = true;
  const place = field?.closest(".row") ?? field?.closest("label");
  if (place) place.after(message);
  else form.append(message);
}
