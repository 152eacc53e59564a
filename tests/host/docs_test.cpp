// The commands that the manual shows, run as a reader would type them.
#include <fmt/format.h>

#include "experiment/keys.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::docs_test {

TEST_CASE("the sh blocks of each page run from top to bottom") {
  const std::string page = GENERATE("README.md", "docs/players.md", "docs/experiments.md",
                                    "docs/long-runs.md", "docs/plugins.md");
  Sandbox box;
  const Ended ended =
      box.shell(fmt::format("sed -n '/^```sh$/,/^```$/ {{ /^```/!p }}' \"$SOURCE/{}\" > page.sh\n"
                            "ln -s \"$SOURCE/experiments\" experiments\n"
                            "bash -ex -o pipefail page.sh",
                            page));
  INFO(page << '\n' << ended.all());
  CHECK_THAT(box.read("page.sh"), has("slimelab "));
  CHECK(ended.status == 0);
}

TEST_CASE("the manual has every key") {
  const std::string page = Sandbox().shell("cat \"$SOURCE/docs/experiments.md\"").out;
  for (const Key& key : all_keys()) CHECK_THAT(page, has(fmt::format("`{}`", key.name)));
}

TEST_CASE("each link in the manual leads to a file") {
  const Ended ended = Sandbox().shell(R"sh(
      for page in "$SOURCE"/{.,docs,archive,archive/*,plugins/*}/*.md; do
        grep -oP '\]\(\K(?!http)[^)#]+' "$page" | while read -r link; do
          [ -e "${page%/*}/$link" ] && echo fine || echo "$page lacks $link"
        done
      done | sort -u)sh");
  CHECK(ended.out == "fine\n");
}

}  // namespace slimelab::test::docs_test
