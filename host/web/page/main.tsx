// Starts the page. What the user does changes state/store.ts, and all else is drawn from that.
import { render } from "preact";

import { threadsFor, warmUp } from "./engine/search";
import { showMap } from "./map/map";
import { Overlay } from "./map/overlay";
import { holdStillWhilePressed } from "./panel/hold-still";
import { Panel } from "./panel/panel";
import { followAddress } from "./state/history";
import { takeDroppedFiles } from "./state/saves";
import { answerQuestions } from "./state/searches";

function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

followAddress();
answerQuestions();
takeDroppedFiles();
showMap(byId("map"));
holdStillWhilePressed(byId("panel"));
render(<Panel />, byId("panel"));
render(<Overlay />, byId("overlay"));
setTimeout(() => {
  warmUp(threadsFor({}));
}, 1000);
