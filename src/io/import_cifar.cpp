#include "io/importer.hpp"

#include "base/choice.hpp"
#include "io/archive.hpp"
#include "io/data_file.hpp"

#include <array>
#include <iterator>
#include <map>
#include <sstream>

namespace dunlin {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t cifar_side = 32;
constexpr std::size_t pixels = cifar_side * cifar_side;
constexpr std::size_t image_bytes = 3 * pixels;
constexpr std::size_t most_cifar_bytes = 1 << 30;

/// The contents of the files that belong to CIFAR, by their names.
using Members = std::map<std::string, std::string>;

std::string name_of(const Path& path) { return lower_case(path.filename().string()); }

bool is_records(const std::string& name) {
  return name.ends_with(".bin") && !name.starts_with('.');
}
bool is_member(const std::string& name) { return is_records(name) || name.ends_with(".txt"); }

bool is_archive(const Path& path) {
  const auto ends = [name = name_of(path)](const char* end) { return name.ends_with(end); };
  return ends(".tar.gz") || ends(".tgz") || ends(".tar") || ends(".zip");
}

void require_small(std::size_t bytes, const Path& path) {
  if (bytes > most_cifar_bytes) refuse("{} holds over 1 GB, so it is not CIFAR", path.string());
}

Members read_archive(const Path& path) {
  Archive archive(path);
  Members members;
  std::size_t total = 0;
  std::array<char, 1 << 16> block{};
  while (const auto name = archive.next()) {
    if (!is_member(name_of(*name))) continue;
    std::string& contents = members[name_of(*name)] = {};
    while (const std::size_t size = archive.read(block)) {
      require_small(total += size, path);
      contents.append(block.data(), size);
    }
  }
  return members;
}

/// Of a single .bin file's neighbours, only the lists of names are read.
Members read_members(const Path& input) {
  const bool folder = fs::is_directory(input);
  if (!folder && is_archive(input)) return read_archive(input);
  Members members;
  std::size_t total = 0;
  for (const Path& path : list_folder(folder ? input : fs::absolute(input).parent_path())) {
    const std::string name = name_of(path);
    const bool names = name == "batches.meta.txt" || name.ends_with("_label_names.txt");
    if (!names && !(is_records(name) && (folder || path.filename() == input.filename()))) continue;
    require_small(total += fs::file_size(path), input);
    members[name] = read_file(path);
  }
  return members;
}

/// The files of records that make up the part.
std::vector<std::string> choose_files(const ImportRequest& request, const Members& members,
                                      bool train) {
  if (is_records(name_of(request.input))) {
    if (!train)
      refuse("--part chooses within an archive or a folder, and {} is one file",
             request.input.string());
    return {name_of(request.input)};
  }
  if (std::none_of(members.begin(), members.end(),
                   [](const auto& member) { return is_records(member.first); })) {
    refuse(
        "{} is not CIFAR's binary version (Python's and Matlab's are not read); if it holds "
        "folders of images, unpack it first",
        request.input.string());
  }
  std::vector<std::string> files{train ? "train.bin" : "test.bin"};
  if (!members.contains("train.bin") && !members.contains("test.bin")) {
    files.assign(train ? 5 : 1, "test_batch.bin");
    for (std::size_t i = 0; train && i < files.size(); ++i)
      files[i] = fmt::format("data_batch_{}.bin", i + 1);
  }
  for (const std::string& file : files) {
    if (members.contains(file)) continue;
    refuse("{} has no {}", request.input.string(), file);
  }
  return files;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

bool looks_like_cifar(const Path& input) {
  if (!fs::is_directory(input)) return is_archive(input) || is_records(name_of(input));
  const std::vector<Path> entries = list_folder(input);
  return std::any_of(entries.begin(), entries.end(),
                     [](const Path& entry) { return is_records(name_of(entry)); });
}

// A record is one label (CIFAR-10) or a coarse and a fine one (CIFAR-100), then the red, green and
// blue planes.
std::string import_cifar(const ImportRequest& request, hdf5::Writer& out) {
  const bool train = request.part.empty() ||
                     choose<bool>("part", request.part, {{"train", true}, {"test", false}});
  const bool fine = request.label.empty() ||
                    choose<bool>("label", request.label, {{"fine", true}, {"coarse", false}});
  Members members = read_members(request.input);
  const std::vector<std::string> files = choose_files(request, members, train);
  const std::size_t first_size = members[files[0]].size();
  const bool hundred = first_size % (image_bytes + 1) != 0 && first_size % (image_bytes + 2) == 0;
  if (!hundred && !fine) refuse("only CIFAR-100 has coarse labels");
  const std::size_t record = image_bytes + (hundred ? 2 : 1);
  const std::size_t classes = hundred ? (fine ? 100 : 20) : 10;

  std::size_t count = 0;
  for (const std::string& file : files) {
    const std::size_t size = members[file].size();
    if (size == 0 || size % record != 0)
      refuse("{} of {} is truncated, or not CIFAR", file, request.input.string());
    count += size / record;
  }
  std::vector<std::uint8_t> images;
  std::vector<double> labels;
  images.reserve(count * image_bytes);
  for (const std::string& file : files) {
    const std::string& bytes = members[file];
    for (std::size_t start = 0; start < bytes.size(); start += record) {
      const auto label = static_cast<std::uint8_t>(bytes[start + (hundred && fine ? 1 : 0)]);
      if (label >= classes)
        refuse("{} of {} has the label {}, so it is not CIFAR", file, request.input.string(),
               label);
      labels.push_back(label);
      const char* planes = &bytes[start + record - image_bytes];
      for (std::size_t i = 0; i < image_bytes; ++i)
        images.push_back(planes[i % 3 * pixels + i / 3]);
    }
  }
  out.create("x", H5T_NATIVE_UINT8, {count, cifar_side, cifar_side, 3})
      .write({0, count}, H5T_NATIVE_UINT8, images.data());
  out.write_list("y", labels, H5T_NATIVE_UINT8);
  const std::string kind = fine ? "fine" : "coarse";
  const auto names = words_of(members[hundred ? kind + "_label_names.txt" : "batches.meta.txt"]);
  if (names.size() == classes) out.write_list(label_names_dataset, names);
  std::string part = train ? ", --part train" : ", --part test";
  if (is_records(name_of(request.input))) part.clear();
  return (hundred ? "CIFAR-100, --label " + kind : "CIFAR-10") + part;
}

}  // namespace dunlin
