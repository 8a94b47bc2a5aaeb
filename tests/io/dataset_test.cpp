#include <dunlin/io/dataset.hpp>

#include "support/files.hpp"

#include <array>
#include <numeric>

namespace dunlin::test {
namespace {

Numbers values_of(const Samples& samples) {
  return std::visit([](const auto& values) { return Numbers(values.begin(), values.end()); },
                    samples.values);
}

TEST(AgentsDataset, EveryRowIsReadOnceWithItsTargetFromAFileOrAnyNumberOfShards) {
  const Communicator comm(MPI_COMM_WORLD);
  const TemporaryFolder folder;
  Numbers rows(50);
  std::iota(rows.begin(), rows.end(), 0);
  write_data(folder / "all.h5", {50, 1}, rows, rows);
  const std::vector<int> ends{0, 20, 20, 21, 50};
  for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
    const Numbers part(rows.begin() + ends[i], rows.begin() + ends[i + 1]);
    write_data(folder / ("shard-" + std::to_string(8 + i) + ".h5"), {part.size(), 1}, part, part,
               i == 0 ? H5T_NATIVE_UINT8 : H5T_STD_I16BE);
  }
  for (const Path& path : {folder / "all.h5", folder.path()}) {
    const Samples samples = load_samples(comm, {comm.broadcast(path)});
    EXPECT_EQ(values_of(samples), samples.targets);
    EXPECT_THAT(comm.concatenate(samples.targets), testing::UnorderedElementsAreArray(rows));
  }
  const Samples dealt = load_samples(comm, {comm.broadcast(folder.path())});
  if (comm.size() == 4) {
    EXPECT_EQ(dealt.size(), ends[comm.rank() + 1] - ends[comm.rank()]);
  }
}

TEST(Dataset, NoStoredTypeLosesAValue) {
  const Communicator comm(MPI_COMM_SELF);
  const TemporaryFolder folder;
  const std::vector<std::pair<hid_t, double>> cases{
      {H5T_STD_U8LE, 255},          {H5T_STD_I8LE, -128},      {H5T_STD_U16BE, 65'535},
      {H5T_STD_I32LE, -16'777'217}, {H5T_STD_I64BE, 1e15 + 1}, {H5T_IEEE_F32BE, 0.375},
      {H5T_IEEE_F64LE, 1e-200}};
  for (const auto& [type, value] : cases) {
    write_data(folder / "one.h5", {1, 1, 2}, {value, 1}, {0}, type);
    const Samples samples = load_samples(comm, {folder / "one.h5"});
    EXPECT_THAT(values_of(samples), ElementsAre(value, 1));
    EXPECT_EQ(samples.shape, (Shape{1, 2, 1}));
  }
}

/// Makes a 4×2 /x with the given creation properties, and returns what reading it says.
std::string reading_says(const std::function<void(hid_t creation, hid_t space)>& configure,
                         bool fill) {
  const TemporaryFolder folder;
  const Numbers values{1, 2, 3, 4, 5, 6, 7, 8};
  write_data(folder / "source.h5", {4, 2}, values, {});
  {
    const hdf5::Handle file =
        H5Fcreate((folder / "x.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const hdf5::Handle space = H5Screate_simple(2, hdf5::Dimensions{4, 2}.data(), nullptr);
    const hdf5::Handle creation = H5Pcreate(H5P_DATASET_CREATE);
    configure(creation, space);
    const hdf5::Handle x =
        H5Dcreate2(file, "x", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (fill) H5Dwrite(x, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  }
  return message_of([&] {
    EXPECT_EQ(values_of(load_samples(Communicator(MPI_COMM_SELF), {folder / "x.h5", "x", ""})),
              values);
  });
}

TEST(Dataset, WhatHdf5WouldReadAsZerosIsRefused) {
  const auto from = [](const char* source) {
    return
        [=](hid_t creation, hid_t space) { H5Pset_virtual(creation, space, source, "x", space); };
  };
  EXPECT_EQ(reading_says(from("source.h5"), false), "nothing was thrown");
  EXPECT_THAT(reading_says(from("gone.h5"), false), HasSubstr("gone.h5 is missing"));
  EXPECT_THAT(reading_says([](hid_t, hid_t) {}, false), HasSubstr("never written"));
  EXPECT_THAT(reading_says(from("x.h5"), false), HasSubstr("lead in a circle"));
  const TemporaryFolder folder;
  write_file(folder / "raw", std::string(63, 0));
  const auto external = [&](hid_t creation, hid_t /*space*/) {
    H5Pset_external(creation, (folder / "raw").c_str(), 0, H5F_UNLIMITED);
  };
  EXPECT_THAT(reading_says(external, false), HasSubstr("raw, which is truncated"));
  EXPECT_EQ(reading_says(external, true), "nothing was thrown");
}

TEST(Dataset, AbsentChunksAreRefusedUnlessTheyHaveAFillValue) {
  const TemporaryFolder folder;
  {
    const hdf5::Handle file =
        H5Fcreate((folder / "x.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const auto create = [&](const char* name, hid_t creation, hsize_t size = 5) {
      return hdf5::Array(H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, hdf5::make_space({size}),
                                    H5P_DEFAULT, creation, H5P_DEFAULT),
                         name);
    };
    const Numbers values{1, 2, 3};
    const hdf5::Handle chunked = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(chunked, 1, hdf5::Dimensions{2}.data());
    create("half", chunked).write({0, 3}, H5T_NATIVE_DOUBLE, values.data());
    H5Pset_fill_value(chunked, H5T_NATIVE_DOUBLE, values.data());
    create("filled", chunked).write({0, 3}, H5T_NATIVE_DOUBLE, values.data());
    const hdf5::Handle view = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(view, hdf5::make_space({5}), ".", "half", hdf5::make_space({5}));
    create("view", view);
    const hdf5::Handle start = H5Pcreate(H5P_DATASET_CREATE);
    const hdf5::Handle first = hdf5::make_space({5});
    H5Sselect_hyperslab(first, H5S_SELECT_SET, hdf5::Dimensions{0}.data(), nullptr,
                        hdf5::Dimensions{3}.data(), nullptr);
    H5Pset_virtual(start, hdf5::make_space({3}), ".", "half", first);
    create("start", start, 3);
  }
  for (const char* name : {"half", "view"}) {
    EXPECT_THAT(message_of([&] { read_numbers(folder / "x.h5", name); }),
                HasSubstr("only 2 of the 3 chunks of /half"));
  }
  EXPECT_THAT(read_numbers(folder / "x.h5", "filled"), ElementsAre(1, 2, 3, 1, 1));
  EXPECT_THAT(read_numbers(folder / "x.h5", "start"), ElementsAre(1, 2, 3));
}

TEST(Dataset, CompressedChunksAreRead) {
  const auto compress = [](hid_t creation, hid_t /*space*/) {
    H5Pset_chunk(creation, 2, hdf5::Dimensions{3, 1}.data());
    H5Pset_deflate(creation, 4);
  };
  EXPECT_EQ(reading_says(compress, true), "nothing was thrown");
}

TEST(Dataset, LzfChunksAreRead) {
  const TemporaryFolder folder;
  {
    const hdf5::Handle file =
        H5Fcreate((folder / "x.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const hdf5::Handle creation = H5Pcreate(H5P_DATASET_CREATE);
    const hdf5::Dimensions shape{11};
    H5Pset_chunk(creation, 1, shape.data());
    H5Pset_filter(creation, 32000, H5Z_FLAG_OPTIONAL, 0, nullptr);
    const hdf5::Handle x = H5Dcreate2(file, "x", H5T_NATIVE_UINT8, hdf5::make_space(shape),
                                      H5P_DEFAULT, creation, H5P_DEFAULT);
    // Two bytes as they are, eight from two back, and one as it is.
    const std::array<std::uint8_t, 7> packed{1, 5, 6, 6 << 5, 1, 0, 7};
    H5Dwrite_chunk(x, H5P_DEFAULT, 0, hdf5::Dimensions{0}.data(), packed.size(), packed.data());
  }
  EXPECT_EQ(values_of(load_samples(Communicator(MPI_COMM_SELF), {folder / "x.h5", "x", ""})),
            (Numbers{5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 7}));
}

}  // namespace
}  // namespace dunlin::test
