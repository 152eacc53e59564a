// Carries the engine's launches out on the browser's WebGPU, as sdk/src/webgpu/native.cpp does in
// the program. launch.hpp explains them.
import type { Bytes, Launch } from "./protocol";

const ARGUMENT_BYTES = 256;
const READ_BINDING = 1;

// TypeScript lacks WebGPU's flags.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const COMPUTE = 4;

export async function findAdapter(): Promise<GPUAdapter | undefined> {
  if (!("gpu" in navigator)) return undefined;
  return (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" })) ?? undefined;
}

function kept<Key, Value>(values: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = values.get(key) ?? make();
  values.set(key, value);
  return value;
}

/** It keeps to WebGPU's default limits, but for the size of a buffer. */
export class Card {
  private readonly buffers = new Map<number | "read", GPUBuffer>();
  private readonly layouts = new Map<number, GPUBindGroupLayout>();
  private readonly modules = new Map<string, GPUShaderModule>();
  private readonly pipelines = new Map<string, Promise<GPUComputePipeline>>();

  private constructor(private readonly device: GPUDevice) {}

  static async open(): Promise<Card> {
    const adapter = await findAdapter();
    if (!adapter) throw new Error("the browser offers no GPU");
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    return new Card(await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } }));
  }

  /** Throws if the device is lost, or refuses the work. */
  async carryOut(launch: Launch, written: Bytes): Promise<{ seconds: number; words: Bytes; mostWords: number }> {
    const { device } = this;
    const layout = this.layoutFor(launch.buffers.length);
    const steps = await Promise.all(
      launch.dispatches.map(async ({ entry, workgroups }) => ({
        pipeline: await this.pipelineFor(launch.shader, entry, layout),
        workgroups,
      })),
    );

    const began = performance.now();
    const filters = ["validation", "out-of-memory", "internal"] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    const bound = (binding: number): GPUBuffer =>
      this.grown(binding, launch.buffers[binding] ?? 0, binding ? STORAGE | COPY_SRC : UNIFORM);
    const entries = launch.buffers.map((_, binding) => ({
      binding,
      resource: { buffer: bound(binding), ...(binding === 0 && { size: ARGUMENT_BYTES }) },
    }));
    const group = device.createBindGroup({ layout, entries });
    let at = 0;
    for (const { binding, words } of launch.writes) {
      device.queue.writeBuffer(bound(binding), 0, written, at, 4 * words);
      at += 4 * words;
    }
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const [index, { pipeline, workgroups }] of steps.entries()) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group, [index * ARGUMENT_BYTES]);
      pass.dispatchWorkgroups(...workgroups);
    }
    pass.end();
    const size = 4 * launch.wordsToRead;
    const read = this.grown("read", launch.wordsToRead, MAP_READ);
    encoder.copyBufferToBuffer(bound(READ_BINDING), 0, read, 0, size);
    device.queue.submit([encoder.finish()]);

    const [, ...errors] = await Promise.all([
      read.mapAsync(MAP_READ, 0, size),
      ...filters.map(() => device.popErrorScope()),
    ]);
    for (const error of errors) if (error) throw new Error(error.message);
    const words = new Uint8Array(read.getMappedRange(0, size).slice(0));
    read.unmap();
    const mostWords = Math.floor(Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize) / 4);
    return { seconds: (performance.now() - began) / 1000, words, mostWords };
  }

  private grown(key: number | "read", words: number, usage: number): GPUBuffer {
    const old = this.buffers.get(key);
    if (old && old.size < 4 * words) {
      old.destroy();
      this.buffers.delete(key);
    }
    return kept(this.buffers, key, () =>
      this.device.createBuffer({ size: 4 * words, usage: usage | COPY_DST }),
    );
  }

  private layoutFor(bindings: number): GPUBindGroupLayout {
    return kept(this.layouts, bindings, () =>
      this.device.createBindGroupLayout({
        entries: Array.from({ length: bindings }, (_, binding) => ({
          binding,
          visibility: COMPUTE,
          buffer: binding ? { type: "storage" } : { type: "uniform", hasDynamicOffset: true },
        })),
      }),
    );
  }

  private pipelineFor(
    code: string,
    entryPoint: string,
    layout: GPUBindGroupLayout,
  ): Promise<GPUComputePipeline> {
    const { device } = this;
    const module = kept(this.modules, code, () => device.createShaderModule({ code }));
    return kept(this.pipelines, entryPoint + code, () =>
      device.createComputePipelineAsync({
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: { module, entryPoint },
      }),
    );
  }
}
