#pragma once

#include <dunlin/base/range.hpp>
#include <dunlin/data/samples.hpp>

// Winograd's F(4×4, 3×3): a 4×4 tile of the output is Aᵀ[(GwGᵀ) ⊙ (BᵀdB)]A, for a filter w and the
// 6×6 tile d of the input. That takes 36 multiplications where the direct form takes 144.

namespace dunlin::cpu {

inline constexpr std::size_t winograd_step = 4;
inline constexpr std::size_t winograd_points = 36;

/// Some tiles of images, numbered by image, row and column, and where their transforms lie: a
/// matrix (tiles × channels) for each of the 36 points, `pitch` apart.
struct Tiles {
  Shape shape;
  Range range;
  std::size_t pitch = 0;
  float* margin = nullptr;  ///< working space, of one row of an image
};

class WinogradKernels {
 public:
  /// What a tile is cut from. A filter is a 3×3 image of one tile.
  enum class Of { input, filter, output };

  virtual ~WinogradKernels() = default;

  /// BᵀdB, GwGᵀ or AyAᵀ.
  virtual void transform(Of of, const Tiles& tiles, const float* images, float* points) const = 0;

  /// The transposes: BmBᵀ and GᵀmG are added to the images, and AᵀmA overwrites them.
  virtual void transform_back(Of of, const Tiles& tiles, const float* points,
                              float* images) const = 0;
};

const WinogradKernels& winograd_kernels();

}  // namespace dunlin::cpu
