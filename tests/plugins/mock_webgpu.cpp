// Preloaded before wgpu-native, this makes its adapter pass for a real card. MOCK_WEBGPU may add a
// fault: "wrong N" raises the scores that are read back from launch N on, and "lost N" destroys the
// device at that launch. With "strict 0", it aborts if a shader reaches past the bitmap's end.
#include <dlfcn.h>
#include <wgpu.h>

#include <cstdlib>
#include <cstring>
#include <string>

namespace {

int launches = 0;

bool is_due(const char* fault) {
  const char* setting = std::getenv("MOCK_WEBGPU");
  const size_t length = std::strlen(fault);
  return setting != nullptr && std::strncmp(setting, fault, length) == 0 &&
         launches >= std::atoi(setting + length);
}

template <class Function>
Function* real(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(
      dlsym(dlopen("libwgpu_native.so", RTLD_NOW | RTLD_NOLOAD), name));
}

}  // namespace

WGPUStatus wgpuAdapterGetInfo(WGPUAdapter adapter, WGPUAdapterInfo* info) {
  const WGPUStatus status = real(wgpuAdapterGetInfo, __func__)(adapter, info);
  info->adapterType = WGPUAdapterType_DiscreteGPU;
  return status;
}

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device,
                                              const WGPUShaderModuleDescriptor* descriptor) {
  auto source = *reinterpret_cast<const WGPUShaderSourceWGSL*>(descriptor->nextInChain);
  std::string code(source.code.data, source.code.length);
  if (is_due("strict")) {
    code.insert(code.find("fn index_of(") + std::strlen("fn "), "unchecked_");
    code += R"(
        fn index_of(layer: u32, word: vec2u) -> u32 {
          let index = unchecked_index_of(layer, word);
          if (index >= arrayLength(&bitmap)) { atomicOr(&hits.count, 1u << 31u); }
          return index;
        })";
  }
  source.code = {code.data(), code.size()};
  const WGPUShaderModuleDescriptor changed{&source.chain, {}};
  return real(wgpuDeviceCreateShaderModule, __func__)(device, &changed);
}

WGPUCommandEncoder wgpuDeviceCreateCommandEncoder(WGPUDevice device,
                                                  const WGPUCommandEncoderDescriptor* descriptor) {
  ++launches;
  if (is_due("lost")) real<void(WGPUDevice)>(nullptr, "wgpuDeviceDestroy")(device);
  return real(wgpuDeviceCreateCommandEncoder, __func__)(device, descriptor);
}

const void* wgpuBufferGetConstMappedRange(WGPUBuffer buffer, size_t offset, size_t size) {
  const void* range = real(wgpuBufferGetConstMappedRange, __func__)(buffer, offset, size);
  auto* words = static_cast<uint32_t*>(const_cast<void*>(range));
  if (is_due("strict") && words[0] >> 31 != 0) std::abort();
  for (size_t score = 7; is_due("wrong") && score < size / 4; score += 4) ++words[score];
  return range;
}
