#include "core/export/topic_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "core/io/report_page.h"

namespace carl {
namespace {

constexpr std::string_view kTopicStyle = R"(<style>
h3 { font-size: 1em; margin: 1.2em 0 0; }
table { table-layout: auto; margin-top: .3em; }
th { position: static; }
.number { text-align: right; white-space: nowrap; overflow-wrap: normal; width: 1%; }
.lists { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(21em, 100%), 1fr)); gap: .6em 2em; }
small { max-width: none; }
.wide { grid-column: 1 / -1; }
.dot { display: inline-block; width: .8em; height: .8em; margin-right: .5em; border-radius: 50%; }
.rising { color: #157347; } .falling { color: #b02a37; }
.years { width: 100%; max-width: 760px; display: block; font-size: 12px; }
.years text { fill: #586374; }
.shares { width: 140px; height: 24px; display: block; border-bottom: 1px solid #d9dee5; }
summary { cursor: pointer; margin-top: .5em; }
details > div { padding-left: 1.2em; }
@media (max-width: 640px) { .optional { display: none; } }
</style>
)";

class TopicPage {
 public:
  explicit TopicPage(const FieldSummary& field) : field_(field), members_(plural_of(field.member_type)) {
    // A mistyped year must not squeeze the others, so only a short gap keeps its room.
    constexpr int kLongestGap = 5;
    for (const int year : std::views::keys(field.whole.by_year)) {
      while (!years_.empty() && years_.back() + 1 < year && year - years_.back() <= kLongestGap)
        years_.push_back(years_.back() + 1);
      years_.push_back(year);
    }
  }

  [[nodiscard]] std::string html(std::string_view title) const {
    std::string page = fmt::format(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport "
        "content=\"width=device-width\">\n"
        "<title>Topics of {0}</title>\n{1}{2}<h1>Topics of {0}</h1>\n{3}",
        page_text(title), kReportStyle, kTopicStyle, introduction());
    page += "<h2>Topics</h2>\n" + overview(children_of(""));
    page += "<h2>The whole field</h2>\n" + year_chart(field_.whole) + lists_of(field_.whole, kMostShown);
    for (const TopicSummary* topic : children_of("")) page += section_of(*topic);
    return page;
  }

 private:
  static constexpr std::size_t kMostShown = 10;
  static constexpr std::size_t kShownOfTopic = 5;

  [[nodiscard]] std::vector<const TopicSummary*> children_of(std::string_view parent) const {
    std::vector<const TopicSummary*> children;
    for (const TopicSummary& topic : field_.topics) {
      if (topic.parent == parent && topic.members > 0) children.push_back(&topic);
    }
    return children;
  }

  [[nodiscard]] std::string introduction() const {
    std::vector<std::string> counts;
    counts.reserve(field_.nodes.size());
    for (const auto& [type, count] : field_.nodes) counts.push_back(counted(count, type));
    std::string text = fmt::format("<p>The model has {}.", fmt::join(counts, ", "));
    if (!years_.empty())
      text += fmt::format(" Its {} date from {} to {}.", members_, years_.front(), years_.back());
    if (field_.recent_from)
      text +=
          fmt::format(" A topic's trend compares its share of the {} before {} with its share from then on.",
                      members_, *field_.recent_from);
    const auto counts_citations = [](const LeaderList& list) {
      return list.is_outside || list.counted == kLocalCitations;
    };
    if (std::ranges::any_of(field_.whole.lists, counts_citations))
      text +=
          " Every count of citations is local: it counts the citing records of this collection, and so is "
          "lower than the count of the source database.";
    return text + "</p>\n";
  }

  static Index count_in(const TopicSummary& topic, int year) {
    return topic.by_year.contains(year) ? topic.by_year.at(year) : 0;
  }

  /// A bar for each year.
  [[nodiscard]] std::string year_chart(const TopicSummary& topic) const {
    constexpr double kWidth = 700, kHeight = 110, kLeft = 44, kTop = 10;
    constexpr std::size_t kMostTicks = 12;
    if (topic.by_year.empty() || years_.size() < 2) return "";
    const Index most = std::ranges::max(std::views::values(topic.by_year));
    const double step = kWidth / std::ssize(years_);
    std::string chart = fmt::format(
        R"(<h3>Number of {0} by year</h3><svg class=years role=img aria-label="Number of {0} by year" viewBox="0 0 760 144"><path d="M{1} {2}h{3}M{1} {4}h{3}" stroke="#d9dee5"/>)"
        R"(<text x="38" y="14" text-anchor="end">{5}</text><text x="38" y="124" text-anchor="end">0</text>)",
        members_, kLeft, kTop, kWidth, kTop + kHeight, most);
    for (std::size_t i = 0; i < years_.size(); ++i) {
      const Index count = count_in(topic, years_[i]);
      const double height = kHeight * count / most;
      chart += fmt::format(
          R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}: {}</title></rect>)",
          kLeft + step * (i + 0.1), kTop + kHeight - height, 0.8 * step, height,
          topic.colour.empty() ? "#1f63b5" : topic.colour, years_[i], count);
      if ((years_.size() - 1 - i) % (1 + years_.size() / kMostTicks) == 0)
        chart += fmt::format(R"(<text x="{:.1f}" y="138" text-anchor="middle">{}</text>)",
                             kLeft + step * (i + 0.5), years_[i]);
    }
    return chart + "</svg>\n";
  }

  /// The topic's share of each year, in little room. Years with very few members would only add noise.
  [[nodiscard]] std::string share_chart(const TopicSummary& topic) const {
    constexpr Index kFewest = 10;
    std::vector<double> shares;
    for (const auto& [year, all] : field_.whole.by_year) {
      if (all >= kFewest) shares.push_back(static_cast<double>(count_in(topic, year)) / all);
    }
    if (shares.size() < 2 || std::ranges::max(shares) == 0) return "";
    std::string chart =
        fmt::format(R"(<svg class=shares viewBox="0 0 {} 1" preserveAspectRatio="none"><path fill="{}" d=")",
                    shares.size(), topic.colour);
    for (std::size_t i = 0; i < shares.size(); ++i)
      chart += fmt::format("M{} 1v{:.2f}h.85V1z", i, -shares[i] / std::ranges::max(shares));
    return chart + "\"/></svg>";
  }

  static std::string trend_of(const TopicSummary& topic) {
    if (topic.trend == Trend::unknown) return "";
    return fmt::format("<span class={0}>{0}</span> <i>{1:.1f}% → {2:.1f}%</i>",
                       kTrendNames[static_cast<int>(topic.trend)], 100 * topic.earlier_share,
                       100 * topic.recent_share);
  }

  static std::string dot_of(const TopicSummary& topic) {
    return fmt::format(R"(<span class=dot style="background: {}"></span>)", topic.colour);
  }

  [[nodiscard]] std::string overview(std::span<const TopicSummary* const> topics) const {
    const bool has_years = field_.recent_from.has_value();
    std::string table =
        fmt::format("<table><tr><th class=number>id</th><th>label</th><th class=number>{}</th>{}</tr>\n",
                    members_, has_years ? "<th class=optional>share of each year</th><th>trend</th>" : "");
    for (const TopicSummary* topic : topics) {
      table += fmt::format(
          R"(<tr><td class=number>{0}</td><td>{1}<a href="#t{0}">{2}</a></td><td class=number>{3}</td>)",
          topic->id, dot_of(*topic), page_text(topic->label), topic->members);
      if (has_years)
        table += fmt::format("<td class=optional>{}</td><td>{}</td>", share_chart(*topic), trend_of(*topic));
      table += "</tr>\n";
    }
    return table + "</table>\n";
  }

  static std::string lists_of(const TopicSummary& topic, std::size_t most) {
    std::string lists = "<div class=lists>\n";
    for (const LeaderList& list : topic.lists) {
      const bool is_own = &list == topic.lists.data();
      const std::string heading =
          list.is_outside ? "classics from outside" : (is_own ? "key " : "") + plural_of(list.kind);
      lists += fmt::format("<div{}><table><tr><th>{}</th><th class=number>{}</th></tr>\n",
                           is_own || list.is_outside ? " class=wide" : "", heading, list.counted);
      for (const Leader& leader : list.leaders | std::views::take(most)) {
        lists += fmt::format("<tr><td>{}{}<small>{}</small></td><td class=number>{}</td></tr>\n",
                             page_text(leader.name),
                             leader.year && !list.is_outside ? fmt::format(" <i>({})</i>", *leader.year) : "",
                             page_text(leader.description), leader.count);
      }
      lists += "</table></div>\n";
    }
    return lists + "</div>\n";
  }

  [[nodiscard]] std::string section_of(const TopicSummary& topic) const {
    std::string section =
        fmt::format("<h2 id=t{0}>{1}{0}. {2}</h2>\n<p>{3} &emsp; {4}</p>\n{5}{6}", topic.id, dot_of(topic),
                    page_text(topic.label), counted(topic.members, field_.member_type), trend_of(topic),
                    year_chart(topic), lists_of(topic, kShownOfTopic));
    const std::vector<const TopicSummary*> subtopics = children_of(topic.id);
    if (subtopics.size() < 2) return section;
    section += "<h3>Subtopics</h3>\n" + overview(subtopics);
    for (const TopicSummary* one : subtopics) {
      section += fmt::format("<details><summary>{0} {1}</summary><div id=t{0}>{2}{3}</div></details>\n",
                             one->id, page_text(one->label), year_chart(*one), lists_of(*one, kShownOfTopic));
    }
    return section;
  }

  const FieldSummary& field_;
  std::string members_;     ///< such as "papers"
  std::vector<int> years_;  ///< along a chart
};

}  // namespace

std::string topic_page(const FieldSummary& field, std::string_view title) {
  return TopicPage(field).html(title);
}

}  // namespace carl
