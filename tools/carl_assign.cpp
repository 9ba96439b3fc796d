#include <fmt/format.h>

#include "core/text/strings.h"
#include "tools/command.h"
#include "tools/console.h"
#include "tools/stop_signals.h"

namespace carl {
namespace {

struct Arguments {
  std::string model, since;
  Conference conference;
  Hardware hardware;
};

struct Interrupted {};

/// Ends the work at Ctrl-C by an exception, so that the results' folder is left as it was, and unlocked.
class StoppingConsole : public Console {
 public:
  using Console::Console;
  void poll() override {
    if (is_stopping) throw Interrupted();
  }

  std::atomic<bool> is_stopping = false;
};

void run(Arguments arguments) {
  Conference& conference = arguments.conference;
  if (conference.out.empty()) throw InputError("--out must name a folder");
  if (!arguments.since.empty()) conference.coauthors_since = time_given("--coauthors-since", arguments.since);
  StoppingConsole console(stderr);
  const StopSignals signals([&](const StopSignals&) { console.is_stopping = true; });
  try {
    for (const std::string& line :
         Engine(arguments.model, arguments.hardware).assign(conference, &console).summary)
      fmt::print("{}\n", printable(line));
  } catch (const Interrupted&) {
    signals.end_process();
  }
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  constexpr std::int64_t kMany = 1'000'000;
  carl::Arguments arguments;
  carl::Conference& conference = arguments.conference;
  carl::Command command(
      "carl_assign",
      "Assigns a committee's members to a conference's submissions, with no conflict of interest.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train, with the members' papers");
  command.add(
      "--papers", "FILE", conference.submissions.papers,
      "The submissions, from HotCRP, EasyChair, CMT or OpenReview, or in any format that carl_train reads");
  command.add("--reviewers", "FILE", conference.reviewers,
              "The committee: names or ids, one a line, or a table with addresses, affiliations, quotas and "
              "keywords");
  command.add("--out", "DIR", conference.out, "The folder for the results");
  for (const char* name : {"model", "--papers", "--reviewers", "--out"}) command.require(name);
  command.add("--per-paper", conference.per_paper, 1, 1000, "Reviewers for each submission; 3 by default");
  command.add("--max-load", conference.max_load, 1, kMany,
              "Lets a member have any load up to this; by default the loads are even");
  command.add_repeated("--conflicts", "FILE", conference.conflicts,
                       "Declared conflicts: a paper and a reviewer on each row");
  command.add_repeated("--bids", "FILE", conference.bids, "A paper, a reviewer and a bid on each row");
  command.add("--keep", "FILE", conference.keep,
              "An earlier assignment.csv, whose pairs stay; only the gaps are filled");
  command.refuse_empty("--keep");
  command.add_repeated(
      "--role", "ROLE", conference.roles,
      "Only members with this role review; by default, all but chairs, senior members and staff");
  command.add("--coauthors-since", "YEAR", arguments.since,
              "Counts co-authors of this year or later; by default, all");
  command.add("--anonymous", conference.anonymous, "Accepts submissions that name no author");
  command.add(
      "--format", "SYSTEM", conference.format,
      "The upload to write: hotcrp, easychair, cmt or openreview; by default that of the submissions");
  command.add_repeated("--set", "KEY=VALUE", conference.submissions.settings,
                       "Sets data.columns, data.encoding or data.skip_bad");
  command.add_threads_flag(arguments.hardware);
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
