#include "support/reference_network.hpp"

#include <algorithm>

namespace dunlin::test {
namespace {

struct Images {
  Shape shape;
  Numbers values;

  std::size_t count() const { return values.size() / shape.size(); }

  /// Zero outside the image.
  double at(std::size_t image, std::size_t y, std::size_t x, std::size_t c) const {
    if (y >= shape.height || x >= shape.width) return 0;
    return values[((image * shape.height + y) * shape.width + x) * shape.channels + c];
  }
};

/// Images whose values are value(image, y, x, channel).
template <class Value>
Images tabulate(std::size_t count, Shape shape, const Value& value) {
  Images out{shape, Numbers(count * shape.size())};
  for (std::size_t i = 0; i < out.values.size(); ++i) {
    const std::size_t pixel = i / shape.channels;
    out.values[i] = value(pixel / shape.pixels(), pixel / shape.width % shape.height,
                          pixel % shape.width, i % shape.channels);
  }
  return out;
}

class Reference {
 public:
  explicit Reference(std::span<const double> parameters) : rest_(parameters) {}

  Images run(const nn::Network& network, Images images) {
    for (const nn::Layer& layer : network) {
      images = std::visit([&](const auto& one) { return apply(one, images); }, layer);
    }
    return images;
  }

  bool used_all() const { return rest_.empty(); }

 private:
  std::span<const double> take(std::size_t count) {
    if (count > rest_.size()) throw std::out_of_range("too few parameters");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  Images apply(const nn::Dense& layer, const Images& in) {
    return apply(nn::Convolution{layer.outputs, 1}, {{.channels = in.shape.size()}, in.values});
  }

  Images apply(const nn::Convolution& layer, const Images& in) {
    const std::size_t side = layer.side;
    const std::size_t taps = side * side * in.shape.channels;
    const auto weights = take(layer.outputs * taps);
    const auto biases = take(layer.bias ? layer.outputs : 0);
    const Shape shape{(in.shape.height - 1) / layer.stride + 1,
                      (in.shape.width - 1) / layer.stride + 1, layer.outputs};
    return tabulate(in.count(), shape, [&](auto image, auto y, auto x, auto output) {
      double sum = layer.bias ? biases[output] : 0;
      const double* weight = &weights[output * taps];
      for (std::size_t tap = 0; tap < side * side; ++tap) {
        for (std::size_t c = 0; c < in.shape.channels; ++c) {
          sum += *weight++ * in.at(image, y * layer.stride + tap / side - side / 2,
                                   x * layer.stride + tap % side - side / 2, c);
        }
      }
      return sum;
    });
  }

  static Images apply(nn::Relu /*layer*/, Images in) {
    for (double& value : in.values) value = std::max(value, 0.0);
    return in;
  }

  static Images apply(nn::MaxPool /*layer*/, const Images& in) {
    const Shape shape{in.shape.height / 2, in.shape.width / 2, in.shape.channels};
    return tabulate(in.count(), shape, [&](auto image, auto y, auto x, auto c) {
      return std::max({in.at(image, 2 * y, 2 * x, c), in.at(image, 2 * y, 2 * x + 1, c),
                       in.at(image, 2 * y + 1, 2 * x, c), in.at(image, 2 * y + 1, 2 * x + 1, c)});
    });
  }

  static Images apply(nn::AveragePool /*layer*/, const Images& in) {
    return tabulate(in.count(), {.channels = in.shape.channels},
                    [&](auto image, auto, auto, auto c) {
                      double sum = 0;
                      for (std::size_t p = 0; p < in.shape.pixels(); ++p)
                        sum += in.at(image, p / in.shape.width, p % in.shape.width, c);
                      return sum / static_cast<double>(in.shape.pixels());
                    });
  }

  Images apply(nn::BatchNorm /*layer*/, Images in) {
    const std::size_t channels = in.shape.channels;
    const auto gamma = take(channels);
    const auto beta = take(channels);
    const auto count = static_cast<double>(in.count() * in.shape.pixels());
    Numbers& z = in.values;
    for (std::size_t c = 0; c < channels; ++c) {
      double mean = 0;
      double variance = 0;
      for (std::size_t i = c; i < z.size(); i += channels) mean += z[i] / count;
      for (std::size_t i = c; i < z.size(); i += channels)
        variance += std::pow(z[i] - mean, 2) / count;
      for (std::size_t i = c; i < z.size(); i += channels) {
        z[i] = gamma[c] * (z[i] - mean) / std::sqrt(variance + 1e-5) + beta[c];
      }
    }
    return in;
  }

  Images apply(const nn::Residual& layer, const Images& in) {
    Images sum = run(layer.body, in);
    const Images skip = run(layer.skip, in);
    for (std::size_t i = 0; i < sum.values.size(); ++i) sum.values[i] += skip.values.at(i);
    return sum;
  }

  std::span<const double> rest_;
};

}  // namespace

Numbers reference_outputs(const nn::Network& network, Shape shape, Numbers batch,
                          std::span<const double> parameters) {
  Reference reference(parameters);
  Images outputs = reference.run(network, {shape, std::move(batch)});
  EXPECT_TRUE(reference.used_all());
  return std::move(outputs.values);
}

}  // namespace dunlin::test
