#pragma once

#include <string_view>

namespace dunlin::report {

inline constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark; --page: #f5f7f9; --card: #fff; --ink: #1f2328; --muted: #59636e;
  --line: #e1e6eb; --accent: #0b6aa2; --good: #006b4f; --warn: #8a5a00; --bad: #b3400a }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #101418; --card: #1a2027; --ink: #e8edf2; --muted: #9ba7b4; --line: #2d3640;
    --accent: #6cbdf0; --good: #58d0a8; --warn: #ecbd58; --bad: #ff9a68 }
  .view svg, .key svg { filter: brightness(1.25) }
}
* { box-sizing: border-box }
body { max-width: 1280px; margin: 0 auto; padding: 40px clamp(14px, 3vw, 40px); background: var(--page);
  color: var(--ink); font: 15px/1.45 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0 0 10px; font-size: clamp(26px, 5vw, 36px); line-height: 1.15; letter-spacing: -.025em }
h2 { margin: 0 0 14px; font-size: 21px; letter-spacing: -.015em }
h3 { margin: 30px 0 10px; font-size: 16px }
small, footer, header p, .note, dt, summary, figcaption span { color: var(--muted); font-size: 13px; font-weight: 400 }
header p { margin: 0 0 20px; line-height: 2 }
header span:last-child { display: inline-block }
header .brand { margin: 0; color: var(--accent); font-size: 12px; font-weight: 700; letter-spacing: .09em;
  text-transform: uppercase }
section, footer { margin-top: 28px; padding-top: 24px; border-top: 1px solid var(--line) }
.card { margin: 0; border: 1px solid var(--line); border-radius: 12px; background: var(--card) }
p.card { margin: 10px 0; padding: 14px 18px }

.badge { margin-right: 4px; padding: 3px 9px; border-radius: 99px; color: var(--warn); font-size: 12px;
  font-weight: 600; white-space: nowrap; background: color-mix(in srgb, currentColor 11%, transparent) }
.finished { color: var(--good) }
.running { color: var(--accent) }
.diverged { color: var(--bad) }

input { position: absolute; opacity: 0 }
label { display: inline-block; margin-right: 6px; padding: 7px 16px; border: 1px solid var(--line);
  border-radius: 99px; background: var(--card); color: var(--muted); font-size: 14px; font-weight: 600;
  cursor: pointer }
:checked + label { border-color: var(--ink); background: var(--ink); color: var(--card) }
:focus-visible + label { outline: 2px solid var(--accent); outline-offset: 2px }
.view { display: none }
.tab0:checked ~ .plots .tab0, .tab1:checked ~ .plots .tab1, .tab2:checked ~ .plots .tab2 { display: block }

.legend { display: flex; flex-wrap: wrap; gap: 0 4px; max-height: 130px; margin: 12px 0 12px -8px;
  padding: 0; overflow-y: auto; list-style: none; font-size: 14px }
.legend li { padding: 4px 8px; border-radius: 8px; cursor: default }
.legend li:is(:hover, :focus) { outline: 0; background: var(--line) }
.key { display: flex; gap: 8px; font-weight: 500 }
.key svg { flex: none; width: 29px; height: 1.45em }
.key small { white-space: nowrap }

.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(295px, 100%), 1fr)); gap: 14px }
.plots figure { padding: 16px 6px 10px }
.plots figcaption { min-height: 52px; padding: 0 12px }
.plots h3 { margin: 0; font-size: 14px; font-weight: 600 }
.plots b { margin-right: 3px; color: var(--ink); font-size: 22px; font-weight: 650; letter-spacing: -.02em }
.view svg { display: block; width: 100% }
.view small { display: block; text-align: center }
.view text { fill: var(--muted); font-family: Inter, system-ui, sans-serif }
.view .gridline { stroke: var(--line) }
.curve { transition: opacity .15s }
.curve [shape-rendering] { shape-rendering: auto }
section:has(:where(.legend li, tbody tr, .curve):hover, :where(.legend li):focus) .curve { opacity: .13 }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 11px 12px; text-align: left; overflow-wrap: normal }
thead th { color: var(--muted); font-size: 12px; font-weight: 600; vertical-align: bottom }
tbody tr { border-top: 1px solid var(--line) }
tbody th { width: 230px; min-width: 170px; overflow-wrap: anywhere }
tr > :first-child { position: sticky; left: 0; padding-left: 18px; background: var(--card) }
tr > :last-child { padding-right: 18px }
.option { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: 12.5px }
.figure { text-align: right }
td.figure, td.option { white-space: nowrap }
td.state { line-height: 1.8 }
td:empty::after { content: "–"; color: var(--muted) }
.best { color: var(--accent); font-weight: 700 }
summary { width: fit-content; margin-top: 6px; padding: 6px 0; cursor: pointer }
dl { display: flex; flex-wrap: wrap; gap: 6px; margin: 4px 0 0; font-size: 13px }
dl div { padding: 4px 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
dt, dd { display: inline }
dd { margin-left: 6px }

.galleries { container-type: inline-size }
.galleries, .gallery > div { display: flex; flex-wrap: wrap; gap: 14px }
.gallery figure { width: calc(25cqw - 11px); min-width: 220px; padding: 16px }
.gallery svg, .gallery img { display: block; width: 100%; height: auto; margin-bottom: 12px }
.gallery img { aspect-ratio: 1; object-fit: contain }
.gallery rect { fill: none }
.gallery g[stroke] { stroke: var(--muted) }
.gallery marker path { fill: var(--muted) }
.gallery b { display: block; font-size: 14px; font-weight: 600 }

@media screen and (min-width: 1200px) {
  .plots:has(> :nth-child(4):last-child) { grid-template-columns: repeat(4, 1fr) }
  .plots:has(> :nth-child(4):last-child) text { font-size: 14px }
}
@media screen and (max-width: 700px) {
  body { padding-top: 24px }
  .legend { position: sticky; top: 0; z-index: 1; max-height: 96px; margin: 8px -14px; padding: 4px 6px;
    background: var(--page); font-size: 13px }
  .view text { font-size: 13px }
  td:empty { display: none }
  thead { display: none }
  tbody tr { display: grid; grid-template-columns: repeat(6, 1fr); gap: 10px; padding: 14px 16px }
  tbody tr:first-child { border: 0 }
  tbody tr > :nth-child(n) { position: static; grid-column: span 2; width: auto; min-width: 0; padding: 0; text-align: left;
    white-space: normal; overflow-wrap: anywhere }
  tbody tr > th:first-child { grid-column: span 6 }
  tbody tr > th:first-child:has(+ .state) { grid-column: span 4 }
  tbody tr > td.state { text-align: right; line-height: 1.5 }
  td:not(.state)::before { content: attr(data-name); display: block; color: var(--muted);
    font: 11.5px/1.5 Inter, system-ui, sans-serif }
  .gallery { width: 100% }
  .gallery figure { flex: 1 1 40%; min-width: 0; padding: 12px }
  .gallery svg, .gallery img { max-width: 280px; margin-inline: auto }
}
@media print {
  body { padding: 0; background: none }
  figure, tr { break-inside: avoid }
  .legend { max-height: none }
}
)css";

}  // namespace dunlin::report
