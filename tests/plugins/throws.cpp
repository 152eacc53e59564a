#include <stdexcept>

extern "C" void throw_from_cxx() {
  throw std::runtime_error("out of cheese");
}
