// Prints the three 3x3s of slime chunks that lie nearest to 0,0 in a world.
#include <iostream>
#include <slimelab/lab.hpp>

int main(int argc, char** argv) {
  const slimelab::Context context{
      .note = [](const std::string& line) { std::cerr << line << '\n'; }};
  try {
    slimelab::Lab lab;
    const slimelab::Result result = lab.find(
        {{"seed", argc > 1 ? argv[1] : "0"}, {"pattern", "3x3"}, {"world", true}, {"nearest", 3}},
        context);
    for (const slimelab::Row& hit : result.hits()) {
      std::cout << "3x3 at block " << hit.block_x() << ", " << hit.block_z() << '\n';
    }
  } catch (const std::exception& error) {  // such as slimelab::BadInput
    std::cerr << error.what() << '\n';
    return 1;
  }
}
