// Emscripten's loader for the engine, and the exports of engine.cpp.
declare module "engine-loader" {
  export interface Exports {
    HEAPU8: Uint8Array;
    _slimelab_buffer(size: number): number;
    _slimelab_call(): number;
  }

  export default function load(settings: { wasmBinary: ArrayBuffer }): Promise<Exports>;
}
