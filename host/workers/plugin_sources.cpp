// A Library from a file.
#include <fmt/format.h>

#include <pthread.h>
#include <boost/dll/shared_library.hpp>
#include <list>
#include <map>

#include "base/files.hpp"
#include "plugin/library.hpp"

namespace slimelab::host {
namespace {

/// The size of slimelab_scanner in the first release. Fields after it are optional.
constexpr size_t kFirstScannerSize = offsetof(slimelab_scanner, destroy) + sizeof(void*);

// Never unloaded: a library that has started threads of its own would crash.
auto& loaded = *new std::list<boost::dll::shared_library>;
auto& stamps = *new std::map<fs::path, std::optional<FileStamp>>;

// A forked child lacks the thread that may hold the mutex.
[[maybe_unused]] const int kAtFork =
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(&setup_mutex()); });

const slimelab_scanner* load(const std::filesystem::path& file) {
  const std::scoped_lock lock(setup_mutex());
  if (stamps.try_emplace(absolute(file), stamp_of(file)).first->second != stamp_of(file)) {
    throw std::runtime_error(
        "has changed since this process loaded it, and cannot be loaded again");
  }
  const auto& library =
      loaded.emplace_back(std::filesystem::absolute(file), boost::dll::load_mode::rtld_now);
  if (!library.has("slimelab_plugin")) {
    throw std::runtime_error("has no entry symbol slimelab_plugin, so it is not a plugin");
  }
  const slimelab_scanner* scanner = library.get<const slimelab_scanner*()>("slimelab_plugin")();
  if (scanner == nullptr) throw std::runtime_error("slimelab_plugin returned null");
  if (scanner->abi_version != SLIMELAB_ABI_VERSION) {
    throw std::runtime_error(fmt::format("has ABI version {}, but this slimelab loads version {}",
                                         scanner->abi_version, SLIMELAB_ABI_VERSION));
  }
  if (scanner->size < kFirstScannerSize || !scanner->name || !scanner->version ||
      !scanner->device || !scanner->plan || !scanner->create || !scanner->prepare ||
      !scanner->run || !scanner->destroy) {
    throw std::runtime_error("its slimelab_scanner has too small a size or lacks a required field");
  }
  return scanner;
}

}  // namespace

Library::Library(const std::filesystem::path& file) : Library(load(file)) {}

}  // namespace slimelab::host
