// A click is lost if its button moves between press and release. The engine's replies come at any
// time, so nothing is drawn anew while a button of the mouse or a finger is down.
import { options } from "preact";

export function holdStillWhilePressed(area: HTMLElement): void {
  let released = Promise.resolve();
  options.debounceRendering = (draw) => void released.then(draw);
  area.addEventListener("pointerdown", () => {
    released = new Promise((release) => {
      const ended = new AbortController();
      const end = () => {
        ended.abort();
        setTimeout(release); // after the click, which follows in the same turn
      };
      // A menu that the press opens takes the release, so the next move or key counts too.
      const { signal } = ended;
      for (const type of [
        "pointerup",
        "pointercancel",
        "keydown",
        "change",
        "contextmenu",
        "dragend",
      ])
        addEventListener(type, end, { signal, capture: true });
      addEventListener(
        "pointermove",
        ({ buttons }) => {
          if (buttons === 0) end();
        },
        { signal },
      );
    });
  });
}
