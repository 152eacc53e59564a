// From a question to its answer on the page: the estimate, the progress, and Stop.
import { button, byId, copyButton, element, roughTime, sentence } from "./dom";
import { type Engine, latestOnly, Stopped } from "./engine";
import { clearError, showError } from "./forms";
import type { Estimate, Keys, Note } from "./protocol";
import type { Found } from "./results";
import { asked, Search } from "./search";
import { Refused, worded } from "./wording";

/** A longer search is not begun unasked, and one of over an hour not at all. */
const LONG_SECONDS = 60;
const LONGEST_SECONDS = 3600;

export class Asking {
  private readonly panel = byId("status", HTMLElement);
  private readonly text = byId("status-text", HTMLElement);
  private readonly extra = byId("status-extra", HTMLElement);
  private search: Search | undefined;
  private turn = 0;

  constructor(private readonly engine: Engine) {}

  /** Shows in a form what its question would cost, or what is wrong with it. */
  readonly preview = latestOnly(async ({ keys, form }: { keys: Keys; form: HTMLFormElement }) => {
    const line = form.querySelector(".estimate");
    try {
      const { seconds, tooMany } = await this.estimate(keys);
      if (line)
        line.textContent = tooMany ? "Too many hits for a browser" : `Takes ${roughTime(seconds)}`;
    } catch (error) {
      if (line) line.textContent = "";
      const key = error instanceof Refused ? error.note.key : "";
      if (key === "chunks" && line) line.textContent = (error as Refused).message; // too few so far
      else if (!key.startsWith("seed")) showError(form, error);
    }
  });

  reset(): void {
    ++this.turn;
    this.search?.abandon();
    this.search = undefined;
    this.say("idle", "");
  }

  /** Calls onFound() unless the question is bad, too long, or overtaken by another. */
  async ask(
    keys: Keys,
    form: HTMLFormElement,
    onFound: (found: Found, notes: Note[]) => void,
    isInsisted = false,
  ): Promise<void> {
    this.reset();
    const turn = this.turn;
    clearError(form);
    try {
      const estimate = await this.estimate(keys);
      if (turn !== this.turn) return;
      if (estimate.tooMany || (estimate.seconds > LONG_SECONDS && !isInsisted)) {
        this.offerCommand(estimate, () => void this.ask(keys, form, onFound, true));
        return;
      }
      const found = await this.run(keys, estimate);
      if (turn === this.turn)
        onFound(
          found,
          estimate.notes.filter(({ isWarning }) => isWarning),
        );
    } catch (error) {
      if (error instanceof Stopped || turn !== this.turn) return;
      this.say("failed", "");
      showError(form, error);
    }
  }

  private estimate(keys: Keys): Promise<Estimate> {
    return this.engine.call("estimate", asked(keys));
  }

  private say(state: string, text: string, ...extra: Node[]): void {
    this.panel.dataset.state = state;
    this.text.textContent = text;
    this.extra.replaceChildren(...extra);
    if (state === "running" || state === "too-long")
      this.panel.scrollIntoView({ block: "nearest" });
  }

  private async run(keys: Keys, estimate: Estimate): Promise<Found> {
    const bar = element("progress", { value: 0, ariaLabel: "Progress" });
    const left = element("span", { className: "estimate" }, sentence(roughTime(estimate.seconds)));
    const search = new Search(this.engine, keys, estimate.seconds, ({ share, secondsLeft }) => {
      bar.value = Math.max(bar.value, share);
      if (secondsLeft !== undefined) left.textContent = sentence(`${roughTime(secondsLeft)} left`);
    });
    const stop = button("Stop", () => {
      search.stop();
      this.say("stopping", "Stopped. Gathering what was found.");
    });
    stop.id = "stop";
    this.search = search;
    this.say(
      "running",
      sentence(`Searching for ${estimate.title}`),
      bar,
      element("div", { className: "actions" }, stop, left),
    );
    const began = performance.now();
    const { answer, csv } = await search.run();
    const seconds = (performance.now() - began) / 1000;
    this.panel.dataset.seconds = String(seconds);
    this.say(
      answer.complete ? "done" : "stopped",
      worded(answer.summary),
      element(
        "p",
        { className: "hint" },
        `${sentence(estimate.title)} It took ${seconds.toFixed(seconds < 10 ? 2 : 0)} s.`,
      ),
    );
    return { keys, answer, csv };
  }

  private offerCommand({ seconds, tooMany, command }: Estimate, insist: () => void): void {
    const cause = tooMany
      ? "This search has too many hits for a browser."
      : `This search would take ${roughTime(seconds)} here.`;
    const actions = element(
      "div",
      { className: "actions" },
      copyButton("Copy the command", command),
    );
    if (!tooMany && seconds <= LONGEST_SECONDS)
      actions.append(button("Search here anyway", insist));
    this.say(
      "too-long",
      `${cause} The slimelab program does it with this command, and can use a GPU:`,
      element("pre", { id: "command", tabIndex: 0 }, command),
      actions,
    );
  }
}
