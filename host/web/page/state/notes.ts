// The Seed tab's chunks take evenings to gather, so the browser keeps them beyond the address too.

const KEY = "slimelab-chunks";

export function keptChunks(): string {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return ""; // the user has forbidden storage
  }
}

export function keepChunks(text: string): void {
  try {
    localStorage.setItem(KEY, text);
  } catch {
    // They are still in the address.
  }
}
