// The results as one HTML page.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "eval/report_figures.h"
#include "eval/report_style.h"

namespace carl::eval {
namespace {

std::string section(std::string_view heading, std::string_view lead, const std::string& body) {
  return body.empty() ? "" : fmt::format("<h2>{}</h2>\n<p>{}</p>\n{}\n", html_text(heading), lead, body);
}

std::string table(std::string_view kind, const std::vector<std::string>& heads, const std::string& rows) {
  if (rows.empty()) return {};
  return fmt::format(
      "<div class=\"wide\"><table "
      "class=\"{}\"><thead><tr><th>{}</th></tr></thead><tbody>\n{}</tbody></table></div>",
      kind, fmt::join(heads, "</th><th>"), rows);
}

std::string score_cells(const std::vector<const Entry*>& entries, const Measure& measure) {
  double low = 1;
  double high = 0;
  for (const Entry* entry : entries) {
    const std::optional<Spread> spread = entry->spread(measure);
    low = spread ? std::min(low, spread->mean) : low;
    high = spread ? std::max(high, spread->mean) : high;
  }
  std::string cells;
  for (const Entry* entry : entries) {
    const std::optional<Spread> spread = entry->spread(measure);
    if (!spread) {
      cells += "<td><small>n/a</small></td>";
      continue;
    }
    const double share = high > low ? (spread->mean - low) / (high - low) : 0;
    cells += fmt::format(R"html(<td{} style="background:rgba(31,99,181,{:.2f})">{:.3f}{}</td>)html",
                         spread->mean == high ? R"( class="best")" : "", 0.25 * share * share, spread->mean,
                         spread->deviation ? fmt::format("<small>±{:.3f}</small>", *spread->deviation) : "");
  }
  return cells;
}

std::string scores(const Results& results, const std::string& key, const std::string& heading,
                   std::string_view lead) {
  const std::vector<const Entry*> entries = results.entries_of(key);
  std::vector<std::string> heads{"task", ""};
  for (const Entry* entry : entries) heads.push_back(html_text(entry->label));
  std::string rows;
  std::string task;
  for (const Measure& measure : results.measures) {
    const bool first = std::exchange(task, measure.task) != measure.task;
    rows += fmt::format("<tr{}><th title=\"{}\">{}</th><th>{}</th>{}</tr>\n",
                        first ? R"( class="first")" : "", html_text(measure.about),
                        first ? html_text(task) : "", measure.name, score_cells(entries, measure));
  }
  return section(key.empty() ? heading : heading + " by " + key, lead, table("scores", heads, rows));
}

std::string claims(const Results& results) {
  std::string rows;
  std::string text;
  for (const Claim& claim : results.claims) {
    const auto winner = std::ranges::find(results.entries, claim.winner, &Entry::label);
    const auto loser = std::ranges::find(results.entries, claim.loser, &Entry::label);
    if (winner == results.entries.end() || loser == results.entries.end()) continue;
    Index shared = 0;
    std::vector<std::string> against;
    for (const Measure& measure : headline_measures(results)) {
      const std::optional<Spread> ours = winner->spread(measure);
      const std::optional<Spread> theirs = loser->spread(measure);
      if (!ours || !theirs) continue;
      ++shared;
      if (ours->mean <= theirs->mean)
        against.push_back(
            fmt::format("{} <small>{:+.3f}</small>", html_text(measure.key()), ours->mean - theirs->mean));
    }
    const bool first = std::exchange(text, claim.text) != claim.text;
    rows += fmt::format(
        "<tr{}><th>{}</th><th>{} over {}</th><td class=\"number\">{} of {}</td><td>{}</td></tr>\n",
        first ? R"( class="first")" : "", first ? text : "", claim.winner, claim.loser,
        shared - std::ssize(against), shared, fmt::join(against, ", "));
  }
  return section("The paper's claims",
                 "In how many of the plotted scores the mean is higher. This is a count and no test of "
                 "significance: compare a difference with the spread over seeds.",
                 table("", {"claim", "methods", "holds in", "behind or level in"}, rows));
}

std::string tasks(const Results& results) {
  std::string rows;
  std::string task;
  std::vector<Measure> measures = results.lists().measures;
  measures.insert(measures.end(), results.measures.begin(), results.measures.end());
  for (const Measure& measure : measures) {
    if (std::exchange(task, measure.task) == measure.task) continue;
    rows += fmt::format("<tr class=\"first\"><th>{}</th><td class=\"number\">{}</td><td>{}</td></tr>\n",
                        html_text(task), fmt::group_digits(measure.questions), html_text(measure.about));
  }
  return "<a id=\"tasks\"></a>" +
         section("The tasks",
                 "Every run gets the same queries. Apart from the lists, it ranks by cosine. <i>hit@k</i> is "
                 "the share of relevant nodes that come in the top k, and <i>recall@k</i> is that share for "
                 "each query, averaged; a tie counts against the relevant node. Against <i>random</i> "
                 "negatives it helps to know who is popular or recent. <i>Matched</i> negatives are the "
                 "relevant nodes of other queries, so only telling nodes apart helps. "
                 "<i>Popularity</i> ignores the query, and ranks by the count of past edges.",
                 table("", {"task", "questions", "what is asked"}, rows));
}

std::string runs(const Results& results) {
  std::string rows;
  for (const Entry& entry : results.entries) {
    if (entry.flags.empty()) continue;
    std::vector<Index> seeds;
    std::vector<std::string> seconds;
    for (const Run& run : entry.runs) {
      seeds.push_back(run.seed);
      seconds.push_back(run.seconds ? fmt::format("{:.1f}", *run.seconds) : "–");
    }
    rows +=
        fmt::format("<tr class=\"first\"><th>{}</th><td><code>{}</code></td><th>{}</th><th>{}</th></tr>\n",
                    html_text(full_label(entry)), html_text(entry.flags), fmt::join(seeds, ", "),
                    fmt::join(seconds, ", "));
  }
  return section(
      "The runs",
      "The flags for <code>carl_train</code> follow the data and settings at the top. Seconds are wall "
      "time, and unknown (–) for a model that was trained elsewhere.",
      table("", {"run", "flags", "seeds", "seconds of training"}, rows));
}

}  // namespace

std::string to_html(const Results& results) {
  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n<dl>",
      html_text(results.title), kReportStyle);
  for (const auto& [name, text] : results.facts)
    page += fmt::format("<dt>{}</dt><dd>{}</dd>\n", name, html_text(text));
  page += "</dl>\n";
  const Results lists = results.lists();
  for (const std::string& key : lists.keys()) {
    page += scores(
        lists, key, "The first ten results",
        "nDCG@10 of what <code>carl_search</code> gives, out of all candidates; higher is better. The second "
        "row "
        "of a task has the nearest vectors alone. <i>BM25</i> is keyword search, whose best texts vote for "
        "nodes of other types. <i>Counting</i> ranks by recent paths from the query, or else by recent "
        "edges.");
  }
  for (const std::string& key : results.keys()) {
    page += scores(
        results, key, "Scores",
        "Higher is better. A cell is the mean over seeds, with the standard deviation where there are "
        "several. The highest mean of each row is in bold. <a href=\"#tasks\">The tasks</a> are explained "
        "below.");
    page += key.empty()
                ? section("The spread over seeds", "A dot is one seed, and the bar is their mean.",
                          strip_figures(results))
                : section("The effect of " + key,
                          "A dot is one seed, and the line joins their means. The values are evenly spaced. "
                          "Popularity is the dashed line, where it lies among them.",
                          sweep_figures(results, key));
  }
  std::string notes;
  for (const std::string& note : results.notes) notes += fmt::format("<li>{}</li>\n", html_text(note));
  page += claims(results);
  page += section(
      "Loss curves",
      "The training loss, with a line for each seed. Losses of different objectives cannot be compared, "
      "and skip-gram and LINE record none.",
      loss_figures(results));
  page += section(
      "Sample searches",
      "The nearest old nodes by cosine, for the first seed. The queries are the node with the most edges, "
      "and one that a twentieth of its type surpass.",
      sample_figures(results));
  page += tasks(results) +
          section("Notes", "What was left out, and why.", notes.empty() ? "" : "<ul>" + notes + "</ul>");
  return page + runs(results) + "<p><small>Made by carl_eval, CARL " CARL_VERSION ".</small></p>\n</html>\n";
}

}  // namespace carl::eval
