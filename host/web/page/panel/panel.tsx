// All that stands beside the map.
import { useRef } from "preact/hooks";

import { download, unpacked } from "../files";
import { openSave } from "../state/saves";
import { Status } from "./status";
import { Tabs } from "./tabs";
import { WorldForm } from "./world-form";

function OpenSave() {
  const chooser = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    openSave(currentTarget.files);
    currentTarget.value = ""; // so that the same file can be chosen again
  };
  return (
    <>
      <button type="button" class="small" onClick={() => chooser.current?.click()}>
        Open level.dat
      </button>
      <input type="file" id="save-file" multiple hidden ref={chooser} onChange={take} />
    </>
  );
}

async function saveLicences(): Promise<void> {
  download("slimelab-licences.txt", await unpacked("licences").blob());
}

export function Panel() {
  return (
    <>
      <header>
        <h1>slimelab</h1>
        <OpenSave />
      </header>
      <WorldForm />
      <Tabs />
      <div id="answer">
        <Status />
        <footer>
          Slime chunks and farm sites, exact and offline. Nothing leaves this device. The map is by
          Leaflet.{" "}
          <button type="button" onClick={() => void saveLicences()}>
            Licences
          </button>
        </footer>
      </div>
    </>
  );
}
