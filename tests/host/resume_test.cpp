// Long runs lose nothing: however one ends, `resume` gives the hits of an undisturbed run.
#include <fmt/format.h>

#include <csignal>
#include <random>
#include <thread>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::resume_test {
namespace {

// Each takes a few seconds, in many parts.
const std::string kFind =
    "find --seed 1 --pattern 3x1 --radius 9000 --scanner direct --device cpu --format csv ";
const std::string kLongFind =
    "find --seed 1..3 --pattern 3x1 --radius 8000 --scanner direct --device cpu --format csv ";
const std::string kFarm =
    "farm --seed 1 --mask 7x7 --best 40 --radius 3000 --scanner direct --device cpu --format csv ";
const std::string kNearest =
    "find --seed 1 -n 2 --nearest 50000 --world --scanner direct --device cpu --format csv ";

/// What the search prints when a faster scanner does it undisturbed.
std::string undisturbed(std::string search) {
  search.replace(search.find("direct"), 6, "auto");
  const Ended ended = Sandbox().run(search);
  REQUIRE(ended.rows().size() >= 40);
  return ended.out;
}

void sleep_ms(int64_t milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

/// Waits until the journal has been made, and has then been written `commits` times.
void await_journal(const Sandbox& box, int commits = 1) {
  const fs::path journal = box.path("run/journal.sqlite");
  REQUIRE(eventually([&] { return exists(journal) && file_size(journal) > 0; }));
  for (int i = 0; i < commits; ++i) {
    const auto later = last_write_time(journal) + std::chrono::milliseconds(200);
    REQUIRE(eventually([&] { return last_write_time(journal) > later; }));
  }
}

void check_resume(Sandbox& box, const std::string& search, const std::string& flags = "") {
  const Ended resumed = box.run("resume run " + flags);
  INFO(resumed.err);
  CHECK(resumed.status == 0);
  const std::string wanted = undisturbed(search);
  CHECK((resumed.out == wanted));
  CHECK((box.read("run/hits.csv") == wanted));
}

bool has_ended(pid_t pid) {
  std::error_code gone;
  return fs::read_symlink(fmt::format("/proc/{}/exe", pid), gone).empty();
}

// A search that would never end here, for tests that must catch one running.
const std::string kEndless =
    "find --seed 1 -n 2 --world --max-hits 1e10 --scanner direct --device cpu --threads 1 ";

}  // namespace

TEST_CASE("a run that is killed again and again loses nothing", "[slow]") {
  const int trial = GENERATE(0, 1, 2);
  const std::string& search = trial == 0 ? kLongFind : trial == 1 ? kFarm : kNearest;
  std::mt19937 random(trial);
  Sandbox box;
  int killed = 0;
  for (int life = 0; life < 8; ++life) {
    Running running = box.start(
        life == 0 ? "exec slimelab " + search + "--threads 1 --out run"
                  : fmt::format("exec slimelab resume run --threads {}", 1 + random() % 3));
    if (life == 0) await_journal(box);
    sleep_ms(random() % 900);
    const std::vector<pid_t> workers = running.children();
    running.signal(SIGKILL);
    killed += running.wait().status == 128 + SIGKILL;
    CHECK(eventually([&] { return std::all_of(workers.begin(), workers.end(), has_ended); }));
  }
  CHECK(killed >= 2);
  check_resume(box, search);
}

TEST_CASE("Ctrl-C shows what was found, and a search without --out can be resumed") {
  Sandbox box;
  const Ended ended = box.start("exec slimelab " + kEndless).interrupt_under_way();
  CHECK(ended.status == 130);
  CHECK_THAT(ended.out, has("Partial result") && has("/tp @s"));
  CHECK_THAT(ended.err, has("slimelab resume runs/"));

  const Ended again = box.start("exec slimelab resume runs/* --format json").interrupt_under_way();
  CHECK_THAT(again.out, has("{\"partial\":true"));
  CHECK_THAT(again.out, !has("\"count\":0,\"hits\""));
}

TEST_CASE("a search of more than a day says so before it starts") {
  Sandbox box;
  Running running = box.start("exec slimelab " + kEndless + "--seed 2..99 --count --out run");
  await_journal(box);
  running.signal(SIGTERM);
  CHECK_THAT(running.wait().err, has("this search will take about") && has("days"));
}

TEST_CASE("a dead worker ends the run, which can be resumed") {
  Sandbox box;
  Running running = box.start("exec slimelab " + kFind + "--threads 1 --out run");
  await_journal(box);
  for (const pid_t worker : running.children()) kill(worker, SIGKILL);
  const Ended ended = running.wait();
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, has("SIGKILL") && has("slimelab resume run"));
  CHECK(!exists(box.path("run/record.json")));
  check_resume(box, kFind);
}

TEST_CASE("a worker that is stopped as a whole does not outlive the time limit", "[slow]") {
  Sandbox box;
  Running running = box.start("exec slimelab " + kEndless + "--time-limit 2 --out run " +
                              GENERATE("", "--count"));
  await_journal(box, 1);
  const std::vector<pid_t> workers = running.children();
  for (const pid_t worker : workers) kill(worker, SIGSTOP);
  const Ended ended = running.wait();
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, has("hangs") && has("slimelab resume run"));
  CHECK(std::ranges::all_of(workers, has_ended));
}

TEST_CASE("a full disk ends the run, which can be resumed", "[slow]") {
  const int kilobytes =
      GENERATE(300, 2000, 9000);  // too few for the journal, the sorting, or hits.csv
  Sandbox box;
  const Ended ended =
      box.shell(fmt::format("ulimit -f {}; slimelab {}--out run", kilobytes, kFind));
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, has("slimelab resume run"));
  check_resume(box, kFind);
}

TEST_CASE("resume refuses a folder in use, a changed plugin and a damaged journal") {
  Sandbox box;
  box.shell("cp $PLUGINS/../../lib/slimelab/direct-cpu.so mine.so");
  Running running = box.start(
      "exec slimelab find --seed 1 -n 2 --world --max-hits 1e10 --scanner ./mine.so --out run");
  await_journal(box, 2);
  const auto check_refusal = [&](const std::string& cause) {
    const Ended ended = box.shell("timeout 60 slimelab resume run");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(cause));
  };
  check_refusal("in use");
  running.signal(SIGINT);
  running.wait();

  box.shell("echo >>mine.so");
  check_refusal("has changed");
  box.edit("run/journal.sqlite", "\"started\"", "\"starved\"");
  check_refusal("is damaged");
  box.write("run/journal.sqlite", std::string(5000, 'x'));
  check_refusal("is damaged");
}

// Held in memory, these hits would take 240 MB, and a byte for each part 100 MB.
TEST_CASE("memory grows neither with the hits nor with the parts", "[slow]") {
  Sandbox box;
  const std::string find = "slimelab find --seed 1 --device cpu --threads 2 ";
  CHECK(box.shell(memory_cap(200) + find + "--pattern '#' --out hits --format csv >/dev/null")
            .status == 0);
  CHECK(std::stol(box.shell("wc -l <hits/hits.csv").out) > 9'900'000);
  CHECK(box.shell(memory_cap(80) + find +
                  "-n 2 --scanner $PLUGINS/idle-cpu.so --option parts=1e8 --out parts")
            .status == 0);
  CHECK_THAT(box.read("parts/record.json"), has("\"parts_run\": 100000000"));
}

TEST_CASE("a run of several rounds resumes with all its samples", "[slow]") {
  Sandbox box;
  Running running = box.start(
      "exec slimelab run --seed 1 -n 2 --radius 3000 --scanner direct,tiled "
      "--device cpu --threads 1 --repeats 12 --out run");
  await_journal(box);
  running.signal(SIGKILL);
  running.wait();
  CHECK(box.run("resume run").status == 0);
  CHECK(box.shell("grep -c wall_seconds run/record.json").out == "24\n");
  CHECK(box.shell("grep -c '\"wall_seconds\": 0.0,' run/record.json").out == "0\n");
}

}  // namespace slimelab::test::resume_test
