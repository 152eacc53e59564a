// An answer as a list, with what can be done with each row.
import { button, byId, copyButton, download, element, grouped } from "./dom";
import type { Engine } from "./engine";
import type { Answer, Bytes, Keys, Note, Row } from "./protocol";
import { worded } from "./wording";

const ROWS_AT_ONCE = 20;

const EXPORTS = [
  ["Xaero's waypoints", "txt"],
  ["VoxelMap waypoints", "points"],
  ["Litematica", "litematic"],
  ["Commands", "mcfunction"],
  ["Chunk list", "csv"],
  ["PNG", "png"],
  ["SVG", "svg"],
] as const;

const ORIGINS = {
  text: "made from a word, or a short number",
  random: "as the game draws one",
  number: "only as a typed number",
};

export interface Found {
  keys: Keys;
  answer: Answer;
  csv: Bytes;
}

export class ResultList {
  private readonly holder = byId("results", HTMLElement);

  constructor(
    private readonly engine: Engine,
    private readonly listeners: {
      onRow: (row: Row, keys: Keys) => void;
      onSeed: (seed: string, candidates: number) => void;
    },
  ) {}

  clear(): void {
    this.holder.replaceChildren();
  }

  show({ keys, answer, csv }: Found, notes: Note[]): void {
    const hasSeeds =
      answer.rows.some(({ seed }) => seed !== answer.rows[0]?.seed) ||
      /\.\.|^all$/.test(keys.seed ?? "");
    const items = [
      ...answer.rows.map((row) => () => this.itemFor(row, keys, answer, hasSeeds)),
      ...answer.seeds.map(
        ({ seed, origin, mismatches }) =>
          () =>
            this.itemForSeed(seed, `${ORIGINS[origin]}; ${mismatches} wrong`, answer.count),
      ),
    ];
    const list = element("ol");
    const showMore = () => {
      list.append(...items.splice(0, ROWS_AT_ONCE).map((make) => make()));
      more.hidden = items.length === 0;
    };
    const more = button("Show more", showMore);
    const all = button(
      answer.complete ? `Save all ${grouped(answer.count)} as CSV` : "Save these as CSV",
      () => {
        download(answer.complete ? "slimelab.csv" : "slimelab-partial.csv", csv);
      },
    );
    all.id = "save-csv";
    showMore();
    this.holder.replaceChildren(
      list,
      element("div", { className: "actions" }, more, all),
      element(
        "ul",
        { className: "notes" },
        ...[...notes, ...answer.notes].map((note) => element("li", {}, worded(note))),
      ),
    );
  }

  private itemFor(row: Row, keys: Keys, { rows, complete }: Answer, hasSeeds: boolean): HTMLElement {
    const facts = [
      `X ${grouped(row.blockX)}, Z ${grouped(row.blockZ)}`,
      `${grouped(row.distance)} blocks away`,
      ...(hasSeeds ? [`seed ${row.seed}`] : []),
    ];
    const go = button(
      "",
      () => {
        for (const other of this.holder.querySelectorAll("[aria-current]"))
          other.removeAttribute("aria-current");
        item.ariaCurrent = "true";
        this.listeners.onRow(row, keys);
      },
      "place",
    );
    go.append(element("strong", {}, row.title), ...facts.map((fact) => element("span", {}, fact)));

    const exports = element("div", { className: "exports" });
    for (const [label, extension] of EXPORTS) {
      const file = `slime.${extension}`;
      // Waypoints are for the whole list. A plan is of the first row that it is given.
      const save = async () => {
        const isWaypoints = extension === "txt" || extension === "points";
        const { bytes } = await this.engine.call("export", {
          keys,
          file,
          partial: !complete,
          rows: isWaypoints ? rows.filter(({ seed }) => seed === row.seed) : [row],
        });
        download(file, bytes);
      };
      exports.append(
        button(label, () => {
          save().catch((error: unknown) => {
            exports.append(element("p", { className: "error", role: "alert" }, String(error)));
          });
        }),
      );
    }
    exports.append(element("p", { className: "hint" }, `A plan starts from ${row.origin}`));
    const item = element(
      "li",
      {},
      go,
      copyButton("Copy /tp", row.teleport),
      element("details", {}, element("summary", {}, "Export"), exports),
    );
    return item;
  }

  private itemForSeed(seed: string, origin: string, candidates: number): HTMLElement {
    const use = button(
      "",
      () => {
        this.listeners.onSeed(seed, candidates);
      },
      "place",
    );
    use.title = "Show this world";
    use.append(element("strong", {}, seed), element("span", {}, origin));
    return element("li", {}, use, copyButton("Copy", seed));
  }
}
