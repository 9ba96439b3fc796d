#pragma once

#include <string_view>

namespace carl::eval {

inline constexpr std::string_view kReportStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1120px;
       margin: 2.5em auto; padding: 0 1.5em; overflow-wrap: break-word; }
h1 { font-size: 1.9em; margin-bottom: .5em; }
h2 { font-size: 1.25em; margin: 2em 0 .4em; padding-top: .8em; border-top: 1px solid #d9dee5; }
p, li { max-width: 56em; }
p, dt, small, .kind { color: #586374; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15em 1.5em; }
dd { margin: 0; min-width: 0; }
code { font-size: .9em; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .3em .7em; text-align: left; vertical-align: baseline; }
thead th { border-bottom: 1.5px solid #1c2430; white-space: nowrap; }
tbody th { font-weight: normal; white-space: nowrap; }
.first > * { border-top: 1px solid #d9dee5; }
.scores { min-width: 65%; }
.scores thead th { font-size: 12px; }
.scores th, .scores td { padding: .25em .45em; }
.scores td, .scores thead th + th, .number { text-align: center; white-space: nowrap; }
.scores small { display: block; font-size: 11px; line-height: 1; font-weight: normal; }
.best { font-weight: bold; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 1.2em 2em; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-weight: 600; font-size: 14px; margin-bottom: .3em; }
figure ol { margin: 0; padding-left: 1.4em; font-size: 13px; }
.kind { display: block; font-weight: normal; font-size: 12px; }
summary { cursor: pointer; font-weight: 600; padding: .3em 0; }
details .figures { margin: .4em 0 1.2em; }
svg { width: 100%; }
svg text { font-size: 11px; fill: #586374; }
line, polyline { stroke: currentColor; stroke-width: 1.6; fill: none; stroke-linejoin: round; }
circle { fill: currentColor; fill-opacity: .55; }
.grid { color: #e4e8ed; stroke-width: 1; }
.model { color: #1f63b5; }
.loss { color: #1f63b5; stroke-width: 1; stroke-opacity: .6; }
.popularity { color: #b4601a; }
polyline.popularity { stroke-dasharray: 4 4; }
)";

}  // namespace carl::eval
