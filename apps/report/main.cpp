#include "common/command_line.hpp"
#include "io/run_folder.hpp"
#include "report/drawing.hpp"
#include "report/page.hpp"
#include "report/refresh.hpp"
#include "report/text.hpp"

#include <ranges>
#include <sstream>

namespace dunlin::report {
namespace {

std::vector<std::string> list_of(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream >> std::ws, item, ',');) items.push_back(item);
  return items;
}

Format format_of(const Path& out) {
  const auto format = find_choice<Format>(out.extension().string(), {{".html", Format::html},
                                                                     {".htm", Format::html},
                                                                     {".svg", Format::svg},
                                                                     {".png", Format::png}});
  if (!format) refuse("--out must end in .html, .svg or .png, and {} does not", out.string());
  if (std::filesystem::is_directory(out)) refuse("{} is a folder, not a file", out.string());
  return *format;
}

void write_report(const Arguments& arguments) {
  std::vector<std::string> paths;
  std::string out = "report.html";
  std::string against;
  std::string metrics;
  std::string title;
  bool overwrite = false;
  app::parse(
      arguments,
      {positionals("RUNS", "folders of runs, or folders that hold such", paths),
       option("out", "FILE", "a page (.html), or a picture of the plots (.svg, .png)", out),
       option("against", "LIST",
              "epochs or iterations, time, bytes [all in a page, the first in a picture]", against),
       option("metrics", "LIST", "the columns of metrics.csv to show [all figures]", metrics),
       option("title", "TEXT", "of the page [the name of the runs' folder]", title),
       flag("overwrite", "replace --out; a page of these runs from before their end needs none",
            overwrite)});
  app::require(paths.empty() ? "" : paths.front(), "RUNS");
  const Format format = format_of(out);
  if (format != Format::html && against.empty()) against = "epochs";

  FoundRuns found = find_runs(paths);
  const std::size_t count = found.runs.size();
  if (title.empty()) title = (count == 1 ? found.runs.front().folder : found.parent).filename();
  const std::vector inputs(std::from_range, found.runs | std::views::transform(&Run::folder) |
                                                std::views::transform(picture_path));
  require_replaceable(out, overwrite || is_draft_of(out, found.runs), inputs);
  const std::string note = draft_note(found.runs);

  const std::vector<Study> studies =
      make_studies(std::move(found.runs), {list_of(metrics), list_of(against)});
  const std::string contents = format == Format::html
                                   ? with_note(make_page(title, studies, found.left_out), note)
                                   : draw_picture(studies, format);
  make_writable_folder(std::filesystem::absolute(out).parent_path());
  write_file(out, contents);
  for (const std::string& reason : found.left_out)
    fmt::print(stderr, "Left out: {}\n", printable(reason));
  fmt::print("{}: {}\n", out, counted(count, "run"));
}

}  // namespace
}  // namespace dunlin::report

int main(int argc, char** argv) {
  const std::string summary =
      "Plots and compares runs of either solver, finished or not, on one page.";
  return dunlin::app::run_alone(
      {"dunlin-report",
       summary,
       {{"", summary, "dunlin-report runs/* --out report.html", dunlin::report::write_report}}},
      argc, argv);
}
