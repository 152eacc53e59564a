// The same job over MPI, on this machine alone: ranks talk through shared memory and loopback.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::mpi_test {
namespace {

const std::string kMpirun =
    "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
    "OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent= "
    "PRTE_MCA_oob_tcp_if_include=lo ASAN_OPTIONS=detect_leaks=0; "
    "timeout 120 mpirun --oversubscribe --bind-to none ";

bool lacks_mpi() {
  if (!fs::exists(root() / "lib/libslimelab-mpi.so")) {
    skip("this build has no MPI");
  } else if (Sandbox().shell(kMpirun + "-n 1 true").err.find("No network interfaces") !=
             std::string::npos) {
    skip("the launcher of this MPI, like that of Open MPI 5, cannot keep to loopback");
  } else {
    return false;
  }
  return true;
}

void check_ranks(const std::string& search, int ranks) {
  Sandbox box;
  const Ended alone = box.run(search + " --format csv");
  REQUIRE(alone.rows().size() >= 10);
  const Ended shared =
      box.shell(kMpirun + fmt::format("-n {} slimelab {} --format csv --mpi --threads 1 --out run",
                                      ranks, search));
  INFO(shared.err);
  CHECK(shared.status == 0);
  CHECK((shared.out == alone.out));
  CHECK((box.read("run/hits.csv") == alone.out));
  CHECK_THAT(box.read("run/record.json"), has(fmt::format("\"lanes\": {},", ranks)));
}

}  // namespace

TEST_CASE("two ranks find the same largest shapes as one process") {
  if (lacks_mpi()) return;
  check_ranks("largest group --seed 1..2 --radius 9000", 2);
  check_ranks("largest rectangle --seed 1..2 --radius 9000 --scanner tiled", 2);
}

TEST_CASE("two ranks run a scanner in Python") {
  if (lacks_mpi()) return;
  if (!fs::exists(root() / "bin/slimelab-python-worker"))
    return skip("the Python package was not built");
  check_ranks("find --seed 1 -n 2 --radius 900 --scanner " SLIMELAB_SOURCE_DIR
              "/sdk/starter/scanner.py",
              2);
}

TEST_CASE("one, two and four ranks give equal hits", "[slow]") {
  if (lacks_mpi()) return;
  const int ranks = GENERATE(1, 2, 4);
  check_ranks("find --seed 0..3 -n 2 --radius 9000 --device cpu", ranks);
  check_ranks("farm --seed 7 --radius 20000 --best 10 --device cpu", ranks);
}

TEST_CASE("ranks share a GPU", "[cuda]") {
  if (lacks_mpi()) return;
  check_ranks("farm --seed 7 --radius 300000 --best 10 --device cuda", 2);
}

TEST_CASE("a run can be resumed with or without MPI", "[slow]") {
  if (lacks_mpi()) return;
  Sandbox box;
  const std::string search = "find --seed 1 --pattern 2x1 --radius 6000 --device cpu --format csv ";
  // The first sorted run of hits outgrows the limit, so this run ends early.
  const Ended cut = box.shell(kMpirun + "-n 2 bash -c 'ulimit -f 6000; exec slimelab " + search +
                              "--scanner direct --mpi --out run'");
  REQUIRE_THAT(cut.err, has("slimelab resume run"));
  box.shell("cp -r run copy");
  const std::string wanted = box.run(search).out;
  CHECK((box.shell(kMpirun + "-n 3 slimelab resume run --mpi").out == wanted));
  CHECK((box.run("resume copy").out == wanted));
}

TEST_CASE("ranks with different plugin builds are refused") {
  if (lacks_mpi()) return;
  Sandbox box;
  box.shell(
      "mkdir -p other/lib/slimelab && cp -r $PLUGINS/../../bin other && "
      "cp $PLUGINS/../../lib/*.so other/lib && "
      "cp $PLUGINS/../../lib/slimelab/direct-cpu.so other/lib/slimelab && "
      "echo >>other/lib/slimelab/direct-cpu.so");
  const std::string search = " find --seed 1 -n 2 --radius 99 --scanner direct --device cpu --mpi ";
  const Ended ended =
      box.shell(kMpirun + "-n 1 slimelab" + search + ": -n 1 other/bin/slimelab" + search);
  CHECK(ended.status == 2);
  CHECK_THAT(ended.err, has("on rank 1 is a different build"));
}

TEST_CASE("an error on another rank ends the job with its message") {
  if (lacks_mpi()) return;
  const std::string search = " slimelab find --seed 1 -n 2 --radius 99 --device cpu --mpi ";
  const Ended ended =
      Sandbox().shell(kMpirun + "-n 1" + search + ": -n 1" + search + "--plugin-dir absent");
  CHECK(ended.status == 2);
  CHECK_THAT(ended.err, has("absent does not exist on rank 1"));
}

TEST_CASE("the program needs MPI only for --mpi") {
  if (lacks_mpi()) return;
  Sandbox box;
  CHECK_THAT(box.shell("ldd $(command -v slimelab)").out,
             has("libc.so") && !has("mpi") && !has("libcu"));
  const Ended ended =
      box.shell("cp -r $PLUGINS/../../bin . && bin/slimelab find --seed 1 -n 2 --mpi");
  CHECK(ended.status == 2);
  CHECK_THAT(ended.err, has("--mpi needs"));
}

}  // namespace slimelab::test::mpi_test
