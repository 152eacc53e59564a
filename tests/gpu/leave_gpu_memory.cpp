// Makes a large card stand in for a small one: takes all but some MiB of the first GPU's memory,
// and holds it while a command runs. Exits as the command does, or with 77 if there is no GPU.
#include <cuda_runtime_api.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr size_t kPage = size_t{2} << 20;

/// Takes ever smaller blocks, since the free memory need not be in one piece.
cudaError_t take_all_but(size_t wanted) {
  for (size_t block = size_t{1} << 36; block >= kPage;) {
    size_t free = 0;
    size_t total = 0;
    if (const cudaError_t status = cudaMemGetInfo(&free, &total)) return status;
    void* memory = nullptr;
    if (free < wanted + block || cudaMalloc(&memory, block) != cudaSuccess) block /= 2;
  }
  return cudaSuccess;
}

int run(char** command) {
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, command[0], nullptr, nullptr, command, environ) != 0 ||
      waitpid(child, &status, 0) != child) {
    std::fprintf(stderr, "leave-gpu-memory: cannot run %s\n", command[0]);
    return 127;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int main(int argc, char** argv) {
  char* end = nullptr;
  const size_t mebibytes = argc > 2 ? std::strtoul(argv[1], &end, 10) : 0;
  if (mebibytes == 0 || mebibytes > size_t{1} << 30 || *end != '\0') {
    std::fprintf(stderr, "Usage: leave-gpu-memory MIB COMMAND [ARGUMENT...]\n");
    return 2;
  }
  if (const cudaError_t status = take_all_but(mebibytes << 20)) {
    std::fprintf(stderr, "leave-gpu-memory: skipped: %s\n", cudaGetErrorString(status));
    return 77;
  }
  return run(argv + 2);
}
