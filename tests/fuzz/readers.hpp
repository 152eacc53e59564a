// What must hold for any bytes that a reader is given: it either refuses them with BadInput, or
// makes something that keeps the plugin contract. Anything else is thrown on. The property tests
// and the libFuzzer targets share these.
#pragma once

#include <string>

namespace slimelab::test {

/// Each returns whether the bytes were accepted.
bool try_pattern(const std::string& bytes);
bool try_experiment(const std::string& bytes);
bool try_list(const std::string& bytes);
bool try_record(const std::string& bytes);
bool try_hits(const std::string& bytes);
bool try_save(const std::string& bytes);

}  // namespace slimelab::test
