#pragma once

#include "io/sample_array.hpp"

// Which of a file's arrays are the samples and the labels, and which axis counts the samples.

namespace dunlin {

/// `asked`, unless that is the default and absent. Then it is the one array that can be meant, and
/// if there is none the refusal lists them all.
std::string find_samples(const hdf5::Reader& file, const std::string& asked);

/// `asked`, unless that is the default and absent. Then it is the array whose name says that it
/// labels `samples`, as y_train does x_train, if there is one. A file of `labels_alone` needs no
/// such name.
std::optional<std::string> find_labels(const hdf5::Reader& file, const std::string& asked,
                                       const std::string& samples, bool labels_alone = false);

[[noreturn]] void refuse_role(const hdf5::Reader& file, std::string_view role);

/// `labels` are the stored dimensions of the labels, if there are any. In a file of MATLAB's or
/// Julia's, they settle whether rows or columns are samples.
Axes find_axes(const hdf5::Reader& file, const std::string& samples,
               const std::optional<hdf5::Dimensions>& labels, bool transpose);

}  // namespace dunlin
