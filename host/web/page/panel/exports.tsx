// Files for the game and its mods: of one row, or of a whole answer.
import { useState } from "preact/hooks";

import { clerk } from "../engine/engine";
import type { Row } from "../engine/protocol";
import { download } from "../files";
import { currentRow, type Found } from "../state/searches";
import { counted, problemOf } from "../wording";

type Format = [label: string, ending: string, use: string];

const OF_ONE_ROW: Format[] = [
  ["Litematica", "litematic", "Put it in .minecraft/schematics."],
  ["Commands", "mcfunction", "For a data pack's function folder. Run it near the site."],
  ["Chunk list", "csv", "Its slime chunks, for a spreadsheet."],
  ["PNG", "png", "A picture of it."],
  ["SVG", "svg", "The same, sharp at any size."],
];

const WAYPOINTS: Format[] = [
  ["Xaero's waypoints", "txt", "Add its lines to the file in xaero/minimap/WORLD/dim%0."],
  [
    "VoxelMap waypoints",
    "points",
    "Add its lines to saves/WORLD/data/voxelmap/way.points, or for a server to voxelmap/WORLD.points.",
  ],
];

const SUBJECTS: Record<string, string> = { farm: "farm", find: "pattern", recover: "seeds" };

/** "slime-farm-1772835215-x7534-z10803.png". A data pack takes such a name too. */
function fileName({ keys, answer }: Found, words: string[], ending: string): string {
  const subject = SUBJECTS[keys.command ?? ""] ?? "cluster";
  return `${["slime", subject, ...words, ...(answer.complete ? [] : ["partial"])].join("-")}.${ending}`;
}

function seedWords({ keys }: Found, row: Row | undefined): string[] {
  return keys.edition?.toLowerCase() === "bedrock" ? ["bedrock"] : row ? [`seed${row.seed}`] : [];
}

interface FilesProps {
  found: Found;
  formats: Format[];
  rows: Row[];
  /** For the files' names. */
  words: string[];
}

function Files({ found, formats, rows, words }: FilesProps) {
  const [error, setError] = useState("");
  const save = async (ending: string) => {
    const file = fileName(found, [...seedWords(found, rows[0]), ...words], ending);
    const partial = !found.answer.complete;
    try {
      download(file, (await clerk.call("export", { keys: found.keys, file, partial, rows })).bytes);
      setError("");
    } catch (cause) {
      setError(problemOf(cause).text);
    }
  };
  return (
    <>
      {formats.map(([label, ending, use]) => (
        <div class="export" key={ending}>
          <button type="button" class="small" onClick={() => void save(ending)}>
            {label}
          </button>
          <p class="hint">{use}</p>
        </div>
      ))}
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
    </>
  );
}

export function RowExports({ found, row }: { found: Found; row: Row }) {
  return (
    <details class="exports">
      <summary>Export this one</summary>
      <Files
        found={found}
        formats={OF_ONE_ROW}
        rows={[row]}
        words={[`x${row.blockX}`, `z${row.blockZ}`]}
      />
      <p class="hint">A schematic's origin is where this takes you: {row.origin}</p>
    </details>
  );
}

/** Waypoints are for one world: that of the row on the map. */
export function ListExports({ found }: { found: Found }) {
  const { answer, bytes } = found;
  const seed = (currentRow.value ?? answer.rows[0])?.seed;
  const rows = answer.rows.filter((row) => row.seed === seed);
  const saveCsv = () => {
    const words = answer.hasManySeeds ? [] : seedWords(found, rows[0]);
    download(fileName(found, [...words, "list"], "csv"), bytes.subarray(0, answer.csvSize));
  };
  return (
    <section id="list-exports" class="exports" aria-label="Export the whole list">
      <h2>Export the whole list</h2>
      <div class="export">
        <button type="button" id="save-csv" class="small" onClick={saveCsv}>
          CSV
        </button>
        <p class="hint">{counted(answer.count, "row")}, for a spreadsheet.</p>
      </div>
      {rows.length > 0 && (
        <Files found={found} formats={WAYPOINTS} rows={rows} words={["waypoints"]} />
      )}
      {rows.length > 0 && rows.length < answer.count && (
        <p class="hint">
          The waypoints are for the first {counted(rows.length, "row")}
          {answer.hasManySeeds && ` of the seed ${seed ?? ""}`}.
        </p>
      )}
    </section>
  );
}
