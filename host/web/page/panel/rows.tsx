// The places that a search has found.
import type { Row } from "../engine/protocol";
import { currentRow, type Found, visit } from "../state/searches";
import { blockText, chunkText, counted } from "../wording";
import { RowExports } from "./exports";
import { FrontierChart } from "./frontier";
import { CopyButton, LongList, Place } from "./parts";

function factsOf(row: Row, hasManySeeds: boolean): string[] {
  return [
    blockText({ x: row.blockX, z: row.blockZ }),
    chunkText(row),
    `${counted(row.distance, "block")} away`,
    ...(row.wrong === undefined ? [] : [`${counted(row.wrong, "chunk")} wrong`]),
    ...(hasManySeeds ? [`seed ${row.seed}`] : []),
  ];
}

export function Rows({ found }: { found: Found }) {
  const { answer } = found;
  const current = currentRow.value;
  const draw = (row: Row) => (
    <li aria-current={row === current}>
      <Place
        title={row.title}
        facts={factsOf(row, answer.hasManySeeds)}
        onClick={() => {
          visit(row, answer);
        }}
      />
      <div class="column">
        {answer.hasManySeeds && <CopyButton label="Copy seed" text={row.seed} />}
        <CopyButton label="Copy /tp" text={row.teleport} />
      </div>
      <RowExports found={found} row={row} />
    </li>
  );
  return (
    <>
      {answer.isFrontier && answer.rows.length > 1 && <FrontierChart answer={answer} />}
      <LongList
        items={answer.rows}
        count={answer.count}
        first={answer.isFrontier ? answer.count : undefined}
        draw={draw}
      />
    </>
  );
}
