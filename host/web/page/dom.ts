// Small helpers for the document. Whatever is not an element goes into it as text.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

export function copyButton(label: string, text: string): HTMLButtonElement {
  const made = button(label, () => {
    navigator.clipboard.writeText(text).then(
      () => {
        made.textContent = "Copied";
        setTimeout(() => (made.textContent = label), 1200);
      },
      () => prompt("Copy this:", text),
    );
  });
  made.title = text;
  return made;
}

export function download(name: string, bytes: BlobPart): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** A file that the bundle has packed into an element. */
export function unpacked(id: string): Response {
  const binary = atob(byId(id, HTMLScriptElement).text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; ++i) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function grouped(number: number): string {
  return (number || 0).toLocaleString("en"); // never -0
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

export function roughTime(seconds: number): string {
  if (seconds < 1) return "under a second";
  const units: [string, number][] = [
    ["year", 31_557_600],
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, length] = units.find(([, length]) => seconds >= 1.5 * length) ?? ["second", 1];
  const count = Math.round(Number((seconds / length).toPrecision(2)));
  return `about ${grouped(count)} ${unit}${count === 1 ? "" : "s"}`;
}
