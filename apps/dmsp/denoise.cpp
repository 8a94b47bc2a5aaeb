#include <dunlin/api/denoising.hpp>

#include "api/option_tables.hpp"
#include "common/launch.hpp"
#include "dmsp/commands.hpp"
#include "io/image.hpp"
#include "io/png_writer.hpp"

namespace dunlin::app {

void denoise_image(const Arguments& arguments) {
  std::string input;
  std::string output;
  std::optional<double> sigma;
  bool overwrite = false;
  AgentOptions agent_options;
  const Options own{
      option("image", "FILE", "a PNG or JPEG image: grey or colour, of 8 or 16 bits", input),
      with_word(option("sigma", "S|auto", "the noise's deviation, in the file's values", sigma),
                "auto", sigma, {}),
      option("output", "FILE", "the PNG to write", output),
      flag("overwrite", "replace --output if it exists", overwrite)};
  parse(arguments, joined({own, graph_options(agent_options), device_options(agent_options)}));
  require_whole_job();
  require(input, "--image");
  require(output, "--output");
  if (!lower_case(output).ends_with(".png"))
    refuse("--output must end in .png, which is what it will be");

  Agent agent(MPI_COMM_WORLD, agent_options);
  const Communicator& comm = agent.comm();
  Image image;
  std::vector<std::uint16_t> alpha;
  comm.together(
      [&] { image = read_image(input, /*values=*/true, comm.is_root() ? &alpha : nullptr); });
  comm.on_root([&] { prepare_output(output, overwrite, {input}); });
  const DenoiseResult result = denoise(agent, std::move(image), sigma);
  comm.on_root([&] {
    write_png(output, result.image, read_metadata(input), alpha);
    fmt::print("{}: {}, denoised at sigma {:.4g}{}\n", output, to_string(result.image.shape),
               result.sigma, sigma ? "" : " (estimated)");
    if (const double estimate = result.estimated_sigma.value_or(0); estimate > 8 * result.sigma) {
      fmt::print(stderr,
                 "The noise looks like {:.0f}, far above --sigma {}. That is in the file's own "
                 "values, which in 16 bits go up to 65535.\n",
                 estimate, result.sigma);
    }
  });
}

}  // namespace dunlin::app
