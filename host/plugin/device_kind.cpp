#include "plugin/device_kind.hpp"

#include <algorithm>
#include <filesystem>

namespace slimelab::host {

bool DeviceKind::has_driver() const {
  std::error_code unreadable;
  return std::ranges::any_of(driver_files, [&](const char* file) {
    return file != nullptr && std::filesystem::exists(file, unreadable);
  });
}

std::vector<std::string> device_names() {
  std::vector<std::string> names(kDeviceKinds.size());
  std::ranges::transform(kDeviceKinds, names.begin(), &DeviceKind::name);
  return names;
}

const DeviceKind& device_kind(std::string_view name) {
  for (const DeviceKind& kind : kDeviceKinds) {
    if (name == kind.name || name == kind.alias) return kind;
  }
  return kDeviceKinds[0];
}

}  // namespace slimelab::host
