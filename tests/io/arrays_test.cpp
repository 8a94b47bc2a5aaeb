#include "io/data_file.hpp"
#include "io/importer.hpp"
#include "support/files.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <fstream>

namespace dunlin::test {
namespace {

using namespace std::string_literals;
using hdf5::Dimensions;
using Texts = std::vector<std::string>;

Numbers counting(std::size_t count) {
  Numbers values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& bytes,
                bool fortran = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, fortran ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + bytes;
}

/// An HDF5 file as another program writes it, with `writer` in its user block.
class ForeignFile {
 public:
  explicit ForeignFile(Path path, std::string writer = {})
      : path_(std::move(path)), writer_(std::move(writer)) {
    const hdf5::Handle creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_userblock(creation, writer_.empty() ? 0 : 512);
    file_ = H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT);
  }
  ~ForeignFile() {
    H5Fclose(file_);
    std::fstream(path_, std::ios::in | std::ios::out) << writer_;
  }

  ForeignFile& raw(const char* name, const Dimensions& shape, hid_t type, hid_t as,
                   const void* values) {
    const hdf5::Handle links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hdf5::Handle dataset =
        H5Dcreate2(file_, name, type, hdf5::make_space(shape), links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, as, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    return *this;
  }
  ForeignFile& add(const char* name, const Dimensions& shape, const Numbers& values,
                   hid_t type = H5T_IEEE_F64LE) {
    return raw(name, shape, type, H5T_NATIVE_DOUBLE, values.data());
  }
  ForeignFile& letters(const char* name, const std::string& each) {
    const hdf5::Handle type = H5Tcreate(H5T_STRING, 1);
    return raw(name, {each.size()}, type, type, each.data());
  }
  ForeignFile& note(const char* owner, const char* name, const Numbers& values) {
    return attribute(owner, name, {values.size()}, H5T_NATIVE_DOUBLE, values.data());
  }
  ForeignFile& word(const char* owner, const char* name, const std::string& text) {
    return attribute(owner, name, {}, hdf5::Handle(H5Tcreate(H5T_STRING, text.size())),
                     text.data());
  }
  ForeignFile& csr(const Numbers& data, const Numbers& indices, const Numbers& indptr,
                   const Numbers& shape) {
    add("X/data", {data.size()}, data).add("X/indices", {indices.size()}, indices, H5T_STD_I32LE);
    return add("X/indptr", {indptr.size()}, indptr, H5T_STD_I64LE).note("X", "shape", shape);
  }

 private:
  ForeignFile& attribute(const char* owner, const char* name, const Dimensions& shape, hid_t type,
                         const void* values) {
    H5Awrite(hdf5::Handle(H5Acreate_by_name(file_, owner, name, type, hdf5::make_space(shape),
                                            H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)),
             type, values);
    return *this;
  }

  Path path_;
  std::string writer_;
  hid_t file_ = H5I_INVALID_HID;
};

class Arrays : public testing::Test {
 protected:
  void import(ImportRequest request = {}) {
    request.input = in;
    hdf5::Writer file(out);
    import_dataset(request, file);
    file.commit();
  }

  std::string refusal(const ImportRequest& request = {}) {
    std::string text = message_of([&] { import(request); });
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      EXPECT_NE(entry.path().extension(), ".part");
    }
    return text;
  }

  static void expect_data(const Path& path, const Dimensions& shape, const Numbers& x,
                          const Numbers& y = {}) {
    const DataFile file(path, with_labels_if_any({}, hdf5::Reader(path)));
    EXPECT_EQ(file.x.dimensions(), shape);
    Numbers values(file.x.rows() * file.x.row_size());
    file.x.read({0, file.x.rows()}, H5T_NATIVE_DOUBLE, values.data());
    EXPECT_EQ(values, x);
    EXPECT_EQ(file.y ? file.y->read({0, shape[0]}) : Numbers(), y);
  }

  /// As the solvers read it, and once imported.
  void expect_both(const Dimensions& shape, const Numbers& x, const Numbers& y = {}) {
    expect_data(in, shape, x, y);
    import();
    expect_data(out, shape, x, y);
  }

  void write_npz(const std::vector<std::pair<std::string, std::string>>& members) const {
    archive* zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_filename(zip, in.c_str());
    for (const auto& [name, bytes] : members) {
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, (name + ".npy").c_str());
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_write_header(zip, entry);
      archive_write_data(zip, bytes.data(), bytes.size());
      archive_entry_free(entry);
    }
    archive_write_free(zip);
  }

  Texts label_names() const { return DataFile(out, {}).label_names(); }

  TemporaryFolder folder;
  const Path in = folder / "in";
  const Path out = folder / "out.h5";
};

TEST_F(Arrays, NpyOfEveryKindOfNumber) {
  for (const auto& [type, bytes, value, name] :
       std::vector<std::tuple<std::string, std::string, double, std::string>>{
           {"|b1", "\1", 1, "uint8"},
           {"|i1", "\xfe", -2, "int8"},
           {">u2", "\xff\1", 65'281, "uint16"},
           {"<f2", "\1\xc1", -2.501953125, "float32"},
           {">f2", "\0\1"s, 0x1p-24, "float32"},
           {">f4", "\x3f\xc0\0\0"s, 1.5, "float32"},
           {"<i8", "\0\0\0\0\1\0\0\0"s, 0x1p32, "int64"}}) {
    write_file(in, npy(type, "(1,)", bytes));
    import();
    expect_data(out, {1}, {value});
    EXPECT_EQ(DataFile(out, {{}, "x", {}}).x.type_name(), name);
  }
}

TEST_F(Arrays, FortranOrderOverManyBlocks) {
  constexpr std::size_t rows = 200'000;
  std::vector<float> stored(rows * 6);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    stored[i / 6 + rows * (i / 3 % 2 + 2 * (i % 3))] = static_cast<float>(i);
  }
  write_file(in, npy("<f4", "(200000, 2, 3)", bytes_of(stored), /*fortran=*/true));
  import();
  expect_data(out, {rows, 2, 3}, counting(rows * 6));
}

TEST_F(Arrays, LabelsFromASecondFileAndTransposed) {
  write_file(in, npy("<f8", "(2, 3)", bytes_of(counting(6))));
  write_file(folder / "y.npy", npy("<U2", "(3,)", bytes_of<char32_t>({U'é', 'b', 'a', 0, 'a', 0})));
  EXPECT_THAT(refusal({.input = {}, .labels = folder / "y.npy"}), HasSubstr("--transpose"));
  import({.input = {}, .labels = folder / "y.npy", .transpose = true});
  expect_data(out, {3, 2}, {0, 3, 1, 4, 2, 5}, {1, 0, 0});
  EXPECT_EQ(label_names(), (Texts{"a", "éb"}));
}

TEST_F(Arrays, NpzListsItsArraysAndPairsThemByName) {
  const std::string x = npy("|u1", "(2, 2)", "\1\2\3\4");
  write_npz({{"x_test", x},
             {"y_test", npy("|u1", "(2,)", "\5\6")},
             {"notes", npy("|O", "(2,)", "?")},
             {"x_train", x},
             {"y_train", npy("|u1", "(2, 3)", "\0\0\1\1\0\0"s)}});
  EXPECT_THAT(refusal(), AllOf(HasSubstr("/x_test (2, 2)"), HasSubstr("/y_train (2, 3)")));
  EXPECT_THAT(refusal({.input = {}, .x = "x_test", .y = "notes"}), HasSubstr("pickled"));
  EXPECT_THAT(refusal({.input = {}, .x = "x_test", .y = "x_train"}), HasSubstr("not one-hot"));
  import({.input = {}, .x = "x_train"});
  expect_data(out, {2, 2}, {1, 2, 3, 4}, {2, 0});
  write_npz({{"a", x}, {"b", npy("|u1", "(2,)", "\5\6")}});
  EXPECT_THAT(refusal(), HasSubstr("may hold the labels"));
}

TEST_F(Arrays, SciPysSparseNpz) {
  const auto write = [&](const char* format) {
    write_npz({{"indices", npy("|i1", "(2,)", "\2\0"s)},
               {"indptr", npy("|i1", "(3,)", "\0\1\2"s)},
               {"format", npy("|S3", "()", format)},
               {"shape", npy("|i1", "(2,)", "\2\3")},
               {"data", npy("|i1", "(2,)", "\7\5")}});
  };
  write("csr");
  import();
  expect_data(out, {2, 3}, {0, 0, 7, 5, 0, 0});
  EXPECT_TRUE(hdf5::Reader(out).is_sparse("x"));
  write("csc");
  EXPECT_THAT(refusal(), HasSubstr("tocsr"));
}

TEST_F(Arrays, DamagedAndHugeNumPyFiles) {
  for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
           {npy("<f8", "(2,)", "12345678"), "truncated"},
           {npy("|u1", "(2,)", "123"), "longer than its header"},
           {npy("|u1", "(2 2)", "1234"), "damaged NPY header"},
           {npy("<c8", "(1,)", "12345678"), "type c8"},
           {npy("|u1", "(0, 3)", ""), "no complete samples"},
           {npy("|u1", "(1, 1, 1, 1, 1)", "1"), "not (samples, features)"},
           {npy("|u1", "(4294967296, 4294967296)", ""), "the limit is"}}) {
    write_file(in, file);
    EXPECT_THAT(refusal(), HasSubstr(cause));
    write_npz({{"x", file}});
    EXPECT_THAT(refusal(), HasSubstr(cause));
  }
}

TEST_F(Arrays, LabelsTellRowsFromColumnsInMatlabAndJulia) {
  for (const char* writer : {"MATLAB 7.3 MAT-file", "HDF5-based Julia Data Format"}) {
    ForeignFile(in, writer).add("T", {2, 3}, counting(6)).add("labels", {1, 3}, {7, 8, 9});
    expect_both({3, 2}, {0, 3, 1, 4, 2, 5}, {7, 8, 9});
    ForeignFile(in, writer).add("T", {3, 2}, counting(6)).add("labels", {3, 1}, {7, 8, 9});
    expect_both({3, 2}, counting(6), {7, 8, 9});
    ForeignFile(in, writer).add("X", {2, 2}, counting(4)).add("Y", {3, 2}, {0, 0, 0, 1, 1, 0});
    expect_both({2, 2}, {0, 2, 1, 3}, {2, 1});
    import({.input = {}, .transpose = true});
    expect_data(out, {2, 2}, counting(4), {2, 1});
    ForeignFile(in, writer).add("pages", {3, 2, 2}, counting(12));
    expect_both({3, 2, 2}, {0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11});
  }
}

TEST_F(Arrays, ChannelsFirstImagesGetThemLast) {
  Numbers last;
  for (int i = 0; i < 2 * 3 * 72; ++i) {
    const int place = i / 216 * 216 + i % 3 * 72 + i / 3 % 72;
    last.push_back(place);
  }
  ForeignFile(in).add("images", {2, 3, 8, 9}, counting(last.size()), H5T_STD_U16BE);
  expect_both({2, 8, 9, 3}, last);
  write_data(in, {2, 3, 8, 9}, last, {});
  expect_both({2, 3, 8, 9}, last);
}

TEST_F(Arrays, NetCdfIsUnpackedAndItsFillValuesAreMissing) {
  ForeignFile(in)
      .add("t", {3, 2}, {2, -2, 4, -1, 6, 8}, H5T_STD_I8LE)
      .note("t", "scale_factor", {0.5})
      .note("t", "add_offset", {100})
      .note("t", "_FillValue", {-1})
      .word("t", "_Unsigned", "true")
      .add("x", {2}, counting(2))
      .word("x", "CLASS", "DIMENSION_SCALE")
      .add("y", {3}, counting(3))
      .word("y", "CLASS", "DIMENSION_SCALE");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("1 of its rows: 1 "), HasSubstr("drop, mean or zero")));
  import({.input = {}, .missing = "drop"});
  expect_data(out, {2, 2}, {101, 227, 103, 104});
  import({.input = {}, .missing = "mean"});
  expect_data(out, {3, 2}, {101, 227, 102, 165.5, 103, 104});
  import({.input = {}, .missing = "zero"});
  expect_data(out, {3, 2}, {101, 227, 102, 0, 103, 104});
}

TEST_F(Arrays, BooleansAndEnumerations) {
  const auto enumeration = [](const char* zero, const char* one) {
    hdf5::Handle type = H5Tenum_create(H5T_NATIVE_INT8);
    H5Tenum_insert(type, one, "\1");
    H5Tenum_insert(type, zero, "");
    return type;
  };
  const hdf5::Handle boolean = enumeration("FALSE", "TRUE");
  const hdf5::Handle pet = enumeration("dog", "cat");
  for (const hid_t type : {hid_t{boolean}, H5T_NATIVE_B8}) {
    ForeignFile(in).raw("x", {2, 2}, type, type, "\1\0\0\1").raw("y", {2}, pet, pet, "\1\0");
    expect_both({2, 2}, {1, 0, 0, 1}, {1, 0});
    EXPECT_EQ(label_names(), (Texts{"dog", "cat"}));
  }
}

TEST_F(Arrays, TextLabelsAreNumberedOverAllShards) {
  ForeignFile(folder / "shard-0.h5").add("x", {2}, {1, 2}).letters("y", "cb");
  ForeignFile(folder / "shard-1.h5").add("x", {2}, {3, 4}).letters("y", "ac");
  const Samples samples = load_samples(Communicator(MPI_COMM_SELF), {folder.path()});
  EXPECT_EQ(samples.label_names, (Texts{"a", "b", "c"}));
  EXPECT_THAT(samples.targets, ElementsAre(2, 1, 0, 2));
}

TEST_F(Arrays, CsrMayRepeatAndShuffleItsColumns) {
  ForeignFile(in)
      .csr({1, 2, 4, 8}, {2, 0, 2, 1}, {0, 3, 3, 4}, {3, 3})
      .word("X", "encoding-type", "csr_matrix")
      .add("y/codes", {3}, {1, 0, 1}, H5T_STD_I8LE)
      .letters("y/categories", "TB");
  import({.input = {}, .y = "/y"});
  expect_data(out, {3, 3}, {2, 0, 5, 0, 0, 0, 0, 8, 0}, {1, 0, 1});
  EXPECT_EQ(label_names(), (Texts{"T", "B"}));
}

TEST_F(Arrays, MalformedCsrIsRefused) {
  const auto says = [&](const Numbers& data, const Numbers& indices, const Numbers& indptr,
                        const Numbers& shape) {
    ForeignFile(in).csr(data, indices, indptr, shape);
    return message_of([&] { load_samples(Communicator(MPI_COMM_SELF), {in, "x", ""}); });
  };
  EXPECT_THAT(says({1, 2}, {0, 3}, {0, 1, 2}, {2, 3}), HasSubstr("column 3 in row 1"));
  EXPECT_THAT(says({1, 2}, {-1, 0}, {0, 1, 2}, {2, 3}), HasSubstr("column -1 in row 0"));
  EXPECT_THAT(says({1, 2}, {0, 1}, {0, 2, 1, 2}, {3, 3}), HasSubstr("1 at place 2"));
  EXPECT_THAT(says({1, 2}, {0, 1}, {0, 1, 1}, {2, 3}), HasSubstr("from 0 to 2"));
  EXPECT_THAT(says({1, 2}, {0, 1}, {0, 1, 2}, {3, 2}), HasSubstr("not a CSR matrix"));
  EXPECT_THAT(says({1, 2}, {0, 1}, {0, 1, 2}, {2}), HasSubstr("'shape'"));
  EXPECT_THAT(says({1, 2}, {0, 1}, {0, 1, 2}, {2, 1e9}), HasSubstr("the limit is 1e+08"));
  EXPECT_THAT(says({1, NAN}, {0, 1}, {0, 0, 2}, {2, 3}), HasSubstr("a NaN in row 1"));
}

}  // namespace
}  // namespace dunlin::test
