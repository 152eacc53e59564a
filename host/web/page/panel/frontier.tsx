// How much better a farm gets with the way to it. Each tenfold distance has the same width.
import type { Answer, Row } from "../engine/protocol";
import { currentRow, visit } from "../state/searches";
import { counted, grouped } from "../wording";

const [WIDTH, HEIGHT] = [340, 160];
const PLOT = { left: 48, right: WIDTH - 24, top: 10, bottom: HEIGHT - 34 };

/** All nearer places are drawn at this distance. */
const NEAREST = 10;

export function FrontierChart({ answer }: { answer: Answer }) {
  const { rows } = answer;
  const scores = rows.map(({ score }) => score);
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  const decadesTo = (distance: number) => Math.log10(Math.max(distance / NEAREST, 1));
  const decades = Math.max(...rows.map(({ distance }) => decadesTo(distance)), 1);
  const xOf = (distance: number) =>
    PLOT.left + ((PLOT.right - PLOT.left) * decadesTo(distance)) / decades;
  const yOf = (score: number) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (score - lowest)) / (highest - lowest);
  const step = ({ distance, score }: Row, i: number) =>
    i === 0 ? `M${xOf(distance)} ${yOf(score)}` : `H${xOf(distance)}V${yOf(score)}`;
  const ticks = Array.from({ length: Math.floor(decades) + 1 }, (_, i) => NEAREST * 10 ** i);
  return (
    <svg
      id="frontier"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="The best score by distance. The list below has the same places."
    >
      {ticks.map((distance, i) => (
        <g key={distance}>
          <line x1={xOf(distance)} x2={xOf(distance)} y1={PLOT.top} y2={PLOT.bottom} />
          <text x={xOf(distance)} y={PLOT.bottom + 16} text-anchor="middle">
            {(ticks.length < 6 || i % 2 === 0) && grouped(distance)}
          </text>
        </g>
      ))}
      {[lowest, highest].map((score) => (
        <text key={score} x={PLOT.left - 8} y={yOf(score) + 4} text-anchor="end">
          {grouped(score)}
        </text>
      ))}
      <text x={(PLOT.left + PLOT.right) / 2} y={HEIGHT - 3} text-anchor="middle">
        The best score within so many blocks
      </text>
      <path d={`${rows.map(step).join("")}H${PLOT.right}`} />
      {rows.map((row) => (
        <circle
          key={row.score}
          class={row === currentRow.value ? "current" : ""}
          cx={xOf(row.distance)}
          cy={yOf(row.score)}
          r={3.5}
          onClick={() => {
            visit(row, answer);
          }}
        >
          <title>{`${row.title}, ${counted(row.distance, "block")} away`}</title>
        </circle>
      ))}
    </svg>
  );
}
