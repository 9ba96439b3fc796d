// What the pages of reports share.
#pragma once

#include "core/text/strings.h"

namespace carl {

inline constexpr std::string_view kReportStyle = R"(<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1180px; margin: 2.5em auto; padding: 0 1.5em; }
h2 { font-size: 1.25em; margin: 2em 0 .4em; padding-top: .8em; border-top: 1px solid #d9dee5; }
nav a { display: inline-block; margin-right: 1.3em; }
a { color: #1f63b5; text-decoration: none; }
a:hover { text-decoration: underline; }
p, small { color: #586374; max-width: 56em; }
table { border-collapse: collapse; table-layout: fixed; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; margin-top: 1em; }
th, td { padding: .4em .7em; text-align: left; vertical-align: baseline; border-bottom: 1px solid #e4e8ed; overflow-wrap: anywhere; }
th { position: sticky; top: 0; background: #fff; box-shadow: 0 1.5px #1c2430; }
tr { scroll-margin-top: 3em; }
tr:target { background: #fff7dc; }
td div + div { margin-top: .3em; }
small { display: block; }
i { font-style: normal; color: #586374; }
mark { font-size: 12px; padding: 0 .4em; border-radius: .3em; background: #dcefdd; }
.bar { display: inline-block; height: .8em; margin-right: .5em; background: #1f63b5; }
</style>
)";

/// A user's text, for a page.
inline std::string page_text(std::string_view text) {
  return html_text(printable(text));
}

}  // namespace carl
