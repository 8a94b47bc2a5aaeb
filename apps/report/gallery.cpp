#include "report/gallery.hpp"

#include "api/graph_choice.hpp"
#include "base/choice.hpp"
#include "graph/convergence.hpp"
#include "io/graph_picture.hpp"
#include "io/run_folder.hpp"
#include "report/drawing.hpp"
#include "report/text.hpp"

namespace dunlin::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_pictures = 12;
constexpr int most_agents = 512;
constexpr std::size_t most_edges = 2500;
constexpr std::size_t most_atom_bytes = 3'000'000;

std::string card(const std::string& picture, const std::string& title, const std::string& detail) {
  return fmt::format(
      "<figure class=\"card\">{}<figcaption><b>{}</b><span>{}</span></figcaption></figure>\n",
      picture, markup(title), markup(detail));
}

std::string gallery(std::string_view title, const std::vector<std::string>& cards,
                    std::size_t all) {
  if (cards.empty()) return "";
  return fmt::format("<div class=\"gallery\"><h3>{}{}</h3><div>\n{}</div></div>\n", title,
                     all > cards.size()
                         ? fmt::format(" <small>the first {} of {}</small>", cards.size(), all)
                         : "",
                     fmt::join(cards, ""));
}

GraphChoice graph_of(const Run& run, int agents) {
  if (agents < 1 || agents > most_agents) refuse("a report draws at most {} agents", most_agents);
  const AgentOptions options{.topology = run.option("topology"),
                             .weights = run.option("weights"),
                             .seed = parse_number<std::uint64_t>(run.option("seed")).value_or(0),
                             .directed = run.option("directed") == "true",
                             .time_varying = run.option("time-varying") == "true"};
  const bool is_file = !run.fact("graph").empty();
  if (is_file && !fs::is_regular_file(options.topology)) refuse("its file is gone");
  GraphChoice choice = choose_graph(options, is_file ? graph_text(options) : "", agents);
  if (choice.checksum != run.fact("graph")) refuse("its file has changed");
  return choice;
}

std::string graph_card(const Run& run, std::string_view id) {
  const int agents = parse_number<int>(run.fact("agents")).value_or(0);
  const std::string title = fmt::format("{} · {}", Path(run.option("topology")).filename().string(),
                                        counted(agents, "agent"));
  try {
    const MixingSchedule schedule = graph_of(run, agents).schedule;
    const Topology& topology = schedule.topology();
    const bool random = topology.period == Topology::never_repeats;
    const Graph graph = random ? topology.at(0) : topology.support;
    std::size_t edges = 0;
    for (int agent = 0; agent < graph.agents(); ++agent) edges += graph.destinations(agent).size();
    edges /= graph.directed() ? 1 : 2;
    if (edges > most_edges) refuse("a report draws at most {} edges", most_edges);
    const std::string_view when = random                ? " in the first round"
                                  : topology.period > 1 ? " over a period"
                                                        : "";
    return card(
        with_own_ids(graph_picture(topology), id), title,
        fmt::format("{}{}, {} weights, ρ {} {:.3f}", counted(edges, "edge"), when, schedule.rule(),
                    rho_is_estimated(schedule) ? "≈" : "=", rho(schedule)));
  } catch (const std::runtime_error& error) {
    return card("", title, fmt::format("Not drawn: {}.", error.what()));
  }
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      bits |= static_cast<std::uint8_t>(group[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string graph_gallery(const Study& study) {
  std::set<std::vector<std::string>> seen;
  std::vector<std::string> cards;
  for (const Experiment& experiment : study.experiments) {
    const Run& run = experiment.runs.front();
    const bool seeded = run.option("topology").contains(':');
    std::vector<std::string> key{seeded ? run.option("seed") : "", run.option("weights")};
    for (const char* name : {"topology", "agents", "directed", "time-varying"}) {
      key.push_back(experiment.options.contains(name) ? experiment.options.at(name).identity : "");
    }
    if (seen.insert(key).second && cards.size() < most_pictures)
      cards.push_back(graph_card(run, fmt::format("{}-graph{}", study.solver, cards.size())));
  }
  return gallery(seen.size() > 1 ? "Graphs" : "Graph", cards, seen.size());
}

std::string atom_gallery(const Study& study) {
  std::vector<std::string> cards;
  std::size_t count = 0;
  std::size_t room = most_atom_bytes;
  for (const Experiment& experiment : study.experiments) {
    const auto run =
        std::find_if(experiment.runs.begin(), experiment.runs.end(),
                     [](const Run& one) { return fs::is_regular_file(picture_path(one.folder)); });
    if (run == experiment.runs.end() || ++count > most_pictures) continue;
    const Path path = picture_path(run->folder);
    try {
      if (fs::file_size(path) > room) refuse("its atoms.png is too large for this page");
      const std::string png = read_file(path);
      room -= std::min(png.size(), room);
      const std::optional<double> atoms = find_metric(run->figures, "atoms");
      cards.push_back(
          card(fmt::format(R"(<img alt="The atoms of {}" src="data:image/png;base64,{}">)",
                           markup(run->name), base64(png)),
               run->name, atoms ? fmt::format("{} atoms; grey is zero", *atoms) : ""));
    } catch (const std::runtime_error& error) {
      cards.push_back(card("", run->name, fmt::format("Not shown: {}.", error.what())));
    }
  }
  return gallery("Atoms", cards, count);
}

}  // namespace dunlin::report
