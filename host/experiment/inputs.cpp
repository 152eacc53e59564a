#include "experiment/inputs.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"

namespace slimelab::host {
namespace {

std::string stored_name(const Value& name) {
  return (name.is_override ? "flag:" : "") + name.text();
}

}  // namespace

bool Inputs::has_file(const Value& name) const {
  std::error_code ignored;
  return files.contains(stored_name(name)) ||
         (folder && exists(path_of(name), ignored) && !is_directory(path_of(name), ignored));
}

std::string Inputs::text_of(const Value& name, size_t limit) {
  auto found = files.find(stored_name(name));
  if (found == files.end()) {
    if (!folder) name.fail("the run folder has no copy of " + in_quotes(name.text()));
    found = files.emplace(stored_name(name), read_file(path_of(name), limit, name.location)).first;
  }
  return decode(found->second, name.text());
}

std::string Inputs::summary_of(const Value& name,
                               const std::function<std::string(const fs::path&)>& summarize) {
  const std::string key = fmt::format("{}:{}.yaml", name.key, stored_name(name));
  if (!files.contains(key)) {
    if (!folder) name.fail("the run folder does not say what is in " + in_quotes(name.text()));
    files.emplace(key, summarize(path_of(name)));
  }
  return files.at(key);
}

fs::path Inputs::path_of(const Value& name) const {
  return name.is_override || !folder ? fs::path(name.text()) : *folder / name.text();
}

}  // namespace slimelab::host
