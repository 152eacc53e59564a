// Carries launches out on wgpu-native. The web page has its own, in host/web/.
#include <wgpu.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <map>

#include "slimelab/webgpu/launch.hpp"

namespace slimelab::webgpu {
namespace {

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle>
Owned<Handle> owned(Handle handle, void (*release)(Handle)) {
  if (handle == nullptr) throw std::runtime_error("WebGPU has refused a call");
  return {handle, release};
}

WGPUStringView view_of(const std::string& text) {
  return {text.data(), text.size()};
}

std::string text_of(WGPUStringView view) {
  return view.data != nullptr ? std::string(view.data, view.length) : "";
}

struct Adapter {
  Owned<WGPUAdapter> handle;
  std::string name;
  WGPUAdapterType type;  ///< the lower, the better

  bool is_software() const { return type == WGPUAdapterType_CPU; }
};

std::vector<Adapter> find_adapters() {
  setenv("NODEVICE_SELECT", "1", 0);  // or Mesa looks for a desktop to choose by, and complains
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  extras.backends = WGPUInstanceBackend_Primary;
  extras.flags = WGPUInstanceFlag_DiscardHalLabels;
  WGPUInstanceDescriptor described{};
  described.nextInChain = &extras.chain;
  const auto instance = owned(wgpuCreateInstance(&described), wgpuInstanceRelease);
  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance.get(), nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance.get(), nullptr, handles.data());
  std::vector<Adapter> found;
  for (WGPUAdapter handle : handles) {
    WGPUAdapterInfo info{};
    wgpuAdapterGetInfo(handle, &info);
    found.push_back({owned(handle, wgpuAdapterRelease), text_of(info.device), info.adapterType});
    wgpuAdapterInfoFreeMembers(info);
  }
  if (!std::ranges::all_of(found, &Adapter::is_software))
    std::erase_if(found, std::mem_fn(&Adapter::is_software));
  std::ranges::stable_sort(found, {}, &Adapter::type);
  return found;
}

/// A driver is slow to start, so they are kept until the process ends.
const std::vector<Adapter>& adapters() {
  static const auto* const kAdapters = new std::vector(find_adapters());
  return *kAdapters;
}

class NativeCard : public Card {
 public:
  explicit NativeCard(const Adapter& adapter) : is_software_(adapter.is_software()) {
    WGPULimits offered{};
    wgpuAdapterGetLimits(adapter.handle.get(), &offered);
    most_words_ = std::min(offered.maxStorageBufferBindingSize, offered.maxBufferSize) / 4;
    WGPUDeviceDescriptor described{};
    described.requiredLimits = &offered;
    described.deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowSpontaneous, keep_trouble,
                                        this, nullptr};
    described.uncapturedErrorCallbackInfo = {nullptr, keep_trouble, this, nullptr};
    const auto keep = [](auto, WGPUDevice device, WGPUStringView why, void* card, void*) {
      auto& self = *static_cast<NativeCard*>(card);
      self.trouble_ = text_of(why);
      if (device != nullptr) self.device_ = owned(device, wgpuDeviceRelease);
    };
    wgpuAdapterRequestDevice(adapter.handle.get(), &described,
                             {nullptr, WGPUCallbackMode_AllowSpontaneous, keep, this, nullptr});
    if (!device_) throw Declined("WebGPU cannot open the card: " + trouble_);
    queue_ = owned(wgpuDeviceGetQueue(device_.get()), wgpuQueueRelease);
  }

  void start(const Launch& launch) override {
    bind(launch.buffers);
    grow(read_back_, launch.words_to_read, WGPUBufferUsage_MapRead);
    for (const Launch::Dispatch& dispatch : launch.dispatches)
      compile(launch.shader, dispatch.entry);
    throw_if_troubled();

    started_ = std::chrono::steady_clock::now();
    for (const auto& [binding, words] : launch.writes)
      wgpuQueueWriteBuffer(queue_.get(), buffers_.at(binding).get(), 0, words.data(),
                           4 * words.size());
    const auto encoder =
        owned(wgpuDeviceCreateCommandEncoder(device_.get(), nullptr), wgpuCommandEncoderRelease);
    encode(launch, owned(wgpuCommandEncoderBeginComputePass(encoder.get(), nullptr),
                         wgpuComputePassEncoderRelease)
                       .get());
    words_to_read_ = launch.words_to_read;
    wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), buffers_[Launch::kReadBinding].get(), 0,
                                         read_back_.get(), 0, 4 * words_to_read_);
    const auto commands =
        owned(wgpuCommandEncoderFinish(encoder.get(), nullptr), wgpuCommandBufferRelease);
    throw_if_troubled();
    wgpuQueueSubmit(queue_.get(), 1, std::array{commands.get()}.data());
  }

  std::optional<Outcome> outcome() override {
    const auto mapped = [](WGPUMapAsyncStatus status, WGPUStringView why, void* card, void*) {
      if (status != WGPUMapAsyncStatus_Success) keep_trouble(nullptr, status, why, card, nullptr);
    };
    wgpuBufferMapAsync(read_back_.get(), WGPUMapMode_Read, 0, 4 * words_to_read_,
                       {nullptr, WGPUCallbackMode_AllowSpontaneous, mapped, this, nullptr});
    wgpuDevicePoll(device_.get(), 1, nullptr);
    throw_if_troubled();
    const auto* words = static_cast<const uint32_t*>(
        wgpuBufferGetConstMappedRange(read_back_.get(), 0, 4 * words_to_read_));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started_;
    // Software holds no screen up, and may compile for each dispatch, so its launches need not be
    // short.
    Outcome outcome{
        {words, words + words_to_read_}, is_software_ ? 1e-6 : taken.count(), most_words_};
    wgpuBufferUnmap(read_back_.get());
    return outcome;
  }

 private:
  struct Program {
    Owned<WGPUShaderModule> module;
    std::map<std::string, Owned<WGPUComputePipeline>> pipelines{};  ///< by entry
  };

  template <class Kind>
  static void keep_trouble(const WGPUDevice* /*device*/, Kind /*kind*/, WGPUStringView why,
                           void* card, void* /*unused*/) {
    std::string& trouble = static_cast<NativeCard*>(card)->trouble_;
    if (trouble.empty()) trouble = "WebGPU says: " + text_of(why);
  }

  void throw_if_troubled() const {
    if (!trouble_.empty()) throw std::runtime_error(trouble_);
  }

  /// Returns whether it has made a new one.
  bool grow(Owned<WGPUBuffer>& buffer, uint64_t words, WGPUBufferUsage usage) const {
    if (buffer && wgpuBufferGetSize(buffer.get()) >= 4 * words) return false;
    buffer.reset();
    WGPUBufferDescriptor described{};
    described.usage = usage | WGPUBufferUsage_CopyDst;
    described.size = 4 * words;
    buffer = owned(wgpuDeviceCreateBuffer(device_.get(), &described), wgpuBufferRelease);
    return true;
  }

  void bind(const std::vector<uint64_t>& sizes) {
    if (sizes.size() != buffers_.size()) lay_out(sizes.size());
    std::vector<WGPUBindGroupEntry> entries;
    for (uint32_t binding = 0; binding < sizes.size(); ++binding) {
      const WGPUBufferUsage usage = binding == 0
                                        ? WGPUBufferUsage_Uniform
                                        : WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc;
      if (grow(buffers_[binding], sizes[binding], usage)) group_.reset();
      const uint64_t bytes = binding == 0 ? 4 * Launch::kArgumentWords : WGPU_WHOLE_SIZE;
      entries.push_back({nullptr, binding, buffers_[binding].get(), 0, bytes, nullptr, nullptr});
    }
    const WGPUBindGroupDescriptor described{
        nullptr, {}, group_layout_.get(), entries.size(), entries.data()};
    if (!group_)
      group_ = owned(wgpuDeviceCreateBindGroup(device_.get(), &described), wgpuBindGroupRelease);
  }

  void lay_out(size_t bindings) {
    buffers_.assign(bindings, nullptr);
    programs_.clear();
    std::vector<WGPUBindGroupLayoutEntry> entries(bindings);
    for (uint32_t binding = 0; binding < bindings; ++binding) {
      entries[binding].binding = binding;
      entries[binding].visibility = WGPUShaderStage_Compute;
      entries[binding].buffer.type =
          binding == 0 ? WGPUBufferBindingType_Uniform : WGPUBufferBindingType_Storage;
    }
    entries[0].buffer.hasDynamicOffset = 1;
    const WGPUBindGroupLayoutDescriptor group{nullptr, {}, entries.size(), entries.data()};
    group_layout_ =
        owned(wgpuDeviceCreateBindGroupLayout(device_.get(), &group), wgpuBindGroupLayoutRelease);
    const std::array groups = {group_layout_.get()};
    const WGPUPipelineLayoutDescriptor whole{nullptr, {}, 1, groups.data()};
    layout_ =
        owned(wgpuDeviceCreatePipelineLayout(device_.get(), &whole), wgpuPipelineLayoutRelease);
  }

  void compile(const std::string& shader, const std::string& entry) {
    Program& program = programs_[shader];
    if (!program.module) {
      const WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, view_of(shader)};
      const WGPUShaderModuleDescriptor described{&source.chain, {}};
      program.module =
          owned(wgpuDeviceCreateShaderModule(device_.get(), &described), wgpuShaderModuleRelease);
    }
    if (program.pipelines.contains(entry)) return;
    const WGPUComputePipelineDescriptor described{
        nullptr, {}, layout_.get(), {nullptr, program.module.get(), view_of(entry), 0, nullptr}};
    program.pipelines[entry] = owned(wgpuDeviceCreateComputePipeline(device_.get(), &described),
                                     wgpuComputePipelineRelease);
  }

  void encode(const Launch& launch, WGPUComputePassEncoder pass) {
    const Program& program = programs_[launch.shader];
    for (uint32_t offset = 0; const auto& [entry, workgroups] : launch.dispatches) {
      wgpuComputePassEncoderSetPipeline(pass, program.pipelines.at(entry).get());
      wgpuComputePassEncoderSetBindGroup(pass, 0, group_.get(), 1, &offset);
      wgpuComputePassEncoderDispatchWorkgroups(pass, workgroups[0], workgroups[1], workgroups[2]);
      offset += 4 * Launch::kArgumentWords;
    }
    wgpuComputePassEncoderEnd(pass);
  }

  bool is_software_;
  std::string trouble_;  ///< the first
  Owned<WGPUDevice> device_;
  Owned<WGPUQueue> queue_;
  Owned<WGPUBindGroupLayout> group_layout_;
  Owned<WGPUPipelineLayout> layout_;
  std::map<std::string, Program> programs_;  ///< by shader
  std::vector<Owned<WGPUBuffer>> buffers_;
  Owned<WGPUBuffer> read_back_;
  Owned<WGPUBindGroup> group_;
  uint64_t words_to_read_ = 0, most_words_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace

Devices cards() {
  Devices found{0};
  for (const Adapter& one : adapters())
    found.names +=
        (found.count++ > 0 ? "\n" : "") + one.name + (one.is_software() ? " (software)" : "");
  if (found.count == 0) found.names = "there is no GPU with a Vulkan driver";
  return found;
}

std::unique_ptr<Card> open_card(uint32_t index) {
  return std::make_unique<NativeCard>(adapters().at(index));
}

}  // namespace slimelab::webgpu
