#pragma once

#include <dunlin/data/image.hpp>

#include <span>

namespace dunlin::dictionary {

/// A sheet of tiles, one for each atom of samples of this `shape`. Zero is mid-grey, and each atom
/// has its own scale. An atom that is no image is folded into a square.
Image draw_atoms(std::span<const double> atoms, Shape shape);

}  // namespace dunlin::dictionary
