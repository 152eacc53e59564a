// The answer of the Seed tab. What the player should know and do comes first, and the seeds last.
import { batch } from "@preact/signals";

import type { Candidate, NotedChunk, Recovery } from "../engine/protocol";
import { middleOfChunk } from "../map/places";
import { editForm, editWorld, goTo, state, update } from "../state/store";
import { blockText, chunkText, counted } from "../wording";
import { CopyButton, LongList, Notes, Place } from "./parts";

const ORIGINS = {
  text: "from a word or a short number",
  random: "as the game draws one",
  number: "only if it was typed as a number",
};

function ChunkList(props: { id: string; title: string; hint: string; chunks: NotedChunk[] }) {
  if (props.chunks.length === 0) return null;
  return (
    <section id={props.id} aria-label={props.title}>
      <h2>{props.title}</h2>
      <p class="hint">{props.hint}</p>
      <ol class="rows">
        {props.chunks.map((chunk) => (
          <li key={chunkText(chunk)}>
            <Place
              title={chunkText(chunk)}
              facts={[blockText(middleOfChunk(chunk)), chunk.text]}
              onClick={() => {
                goTo(middleOfChunk(chunk));
              }}
            />
          </li>
        ))}
      </ol>
    </section>
  );
}

function Site({ site }: { site: NonNullable<Recovery["site"]> }) {
  return (
    <section id="site" aria-label="The best farm by the odds">
      <h2>The best farm by the odds</h2>
      <ol class="rows">
        <li>
          <Place
            title={site.title}
            facts={[blockText(site), site.text]}
            onClick={() => {
              goTo(site);
            }}
          />
          <CopyButton label="Copy /tp" text={`/tp @s ${site.x} ~ ${site.z}`} />
        </li>
      </ol>
    </section>
  );
}

function Candidates({ seeds, count }: { seeds: Candidate[]; count: number }) {
  const typed = state.value.world.seed;
  const use = (seed: string) => {
    batch(() => {
      editWorld({ seed, "seed-text": "" });
      update({ tried: seed, showsSeed: true });
    });
  };
  const draw = ({ seed, origin, mismatches }: Candidate) => (
    <li aria-current={seed === typed}>
      <Place
        title={seed}
        facts={[
          ORIGINS[origin],
          mismatches === 0 ? "fits all" : `${counted(mismatches, "chunk")} wrong`,
        ]}
        onClick={() => {
          use(seed);
        }}
      />
      <CopyButton label="Copy" text={seed} />
    </li>
  );
  return (
    <section id="candidates" aria-label="The seeds">
      <h2>The seeds, the likeliest first</h2>
      <p class="hint">Click one to take it as your seed and see its chunks. This list stays.</p>
      <LongList items={seeds} count={count} draw={draw} />
    </section>
  );
}

export function Seeds({ recovery, count }: { recovery: Recovery; count: number }) {
  const { caveats, asChunks, doubts, tests, site, seeds } = recovery;
  return (
    <>
      <Notes
        notes={[...caveats].sort((a, b) => Number(b.isWarning) - Number(a.isWarning))}
        kind="warnings"
      />
      {asChunks !== undefined && (
        <button
          type="button"
          onClick={() => {
            editForm("recover", { chunks: asChunks });
          }}
        >
          Write the list as chunks
        </button>
      )}
      <ChunkList
        id="doubts"
        title="Check these again"
        hint="Slimes also come from swamps, trial chambers and the Oozing effect."
        chunks={doubts}
      />
      <ChunkList
        id="tests"
        title="Test these next"
        hint="They rule out most seeds. Click each on the map for what you find, and search again."
        chunks={tests}
      />
      {site && <Site site={site} />}
      {seeds.length > 0 && <Candidates seeds={seeds} count={count} />}
    </>
  );
}
