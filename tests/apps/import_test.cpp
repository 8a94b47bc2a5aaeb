#include "support/commands.hpp"

#include <png.h>
#include <turbojpeg.h>

namespace dunlin::test {
namespace {

using namespace std::string_literals;

class Import : public CommandTest {
 protected:
  Numbers imported(const std::string& arguments, const std::string& name = "x") const {
    succeed("dunlin-data import --out out.h5 --overwrite " + arguments);
    return read_numbers(folder / "out.h5", name);
  }

  std::string refusal(const std::string& arguments) const {
    std::string text = message("dunlin-data import --out refused.h5 " + arguments);
    EXPECT_FALSE(exists("refused.h5"));
    return text;
  }

  std::vector<std::string> label_names() const {
    return hdf5::Reader(folder / "out.h5").open("label_names").read_strings();
  }

  /// One row of pixels.
  template <class T>
  void write_png(const Path& name, png_uint_32 format, const std::vector<T>& values) const {
    std::filesystem::create_directories((folder / name).parent_path());
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.format = format;
    image.height = 1;
    image.width = values.size() / PNG_IMAGE_PIXEL_CHANNELS(format);
    ASSERT_NE(
        png_image_write_to_file(&image, (folder / name).c_str(), 0, values.data(), 0, nullptr), 0);
  }

  /// Red, green and blue are `red`, + 1 and + 2, but for a second pixel of no red.
  static std::string cifar_record(const std::string& labels, char red) {
    std::string record = labels;
    for (int plane = 0; plane < 3; ++plane) record.append(1024, static_cast<char>(red + plane));
    record[labels.size() + 1] = 0;
    return record;
  }
};

using Bytes = std::vector<std::uint8_t>;

TEST_F(Import, IdxKeepsValuesAndOrderGzippedOrNot) {
  write_file(folder / "images",
             "\0\0\x0b\x03\0\0\0\x02\0\0\0\x01\0\0\0\x02\x01\x00\xff\xfe\0\x03\0\x04"s);
  write_file(folder / "labels", "\0\0\x08\x01\0\0\0\x02\x07\x03"s);
  succeed("gzip -k images && head -c 20 images >short && head -c -12 images.gz >short.gz");
  EXPECT_THAT(imported("images"), ElementsAre(256, -2, 3, 4));
  EXPECT_THAT(imported("images.gz labels"), ElementsAre(256, -2, 3, 4));
  EXPECT_THAT(read_numbers(folder / "out.h5", "y"), ElementsAre(7, 3));
  EXPECT_THAT(refusal("short labels"), HasSubstr("short is truncated"));
  EXPECT_THAT(refusal("short.gz labels"), HasSubstr("short.gz is truncated"));
  EXPECT_THAT(refusal("labels images"), HasSubstr("samples first"));
  EXPECT_THAT(refusal("images images"), HasSubstr("one label each"));
  EXPECT_THAT(refusal("/bin/sh"), HasSubstr("not in a format"));
  EXPECT_THAT(message("dunlin-data import images --out images --overwrite"),
              HasSubstr("also an input"));
}

TEST_F(Import, Cifar10FromItsArchiveItsFolderOrOneFile) {
  succeed("mkdir cifar && seq 10 | sed s/^/class/ >cifar/batches.meta.txt");
  for (char i = 1; i <= 5; ++i) {
    write_file(folder / ("cifar/data_batch_" + std::to_string(i) + ".bin"), cifar_record({i}, 10));
  }
  write_file(folder / "cifar/test_batch.bin", cifar_record("\x09", 20));
  succeed("tar czf cifar.tar.gz $(ls -r cifar/*) && head -c 200 cifar.tar.gz >short.tar.gz");
  for (const char* input : {"cifar", "cifar.tar.gz"}) {
    EXPECT_THAT(imported(input, "y"), ElementsAre(1, 2, 3, 4, 5));
    EXPECT_THAT(imported(input + " --part test"s, "y"), ElementsAre(9));
  }
  const Numbers x = imported("cifar/test_batch.bin");
  EXPECT_THAT(Numbers(x.begin(), x.begin() + 7), ElementsAre(20, 21, 22, 0, 21, 22, 20));
  EXPECT_EQ(label_names().at(9), "class10");
  EXPECT_THAT(refusal("short.tar.gz"), HasSubstr("short.tar.gz"));
  succeed("truncate -s 3000 cifar/test_batch.bin && rm cifar/data_batch_4.bin");
  EXPECT_THAT(refusal("cifar --part test"), HasSubstr("truncated"));
  EXPECT_THAT(refusal("cifar"), HasSubstr("no data_batch_4.bin"));
}

TEST_F(Import, Cifar100HasFineAndCoarseLabels) {
  succeed("mkdir cifar");
  write_file(folder / "cifar/train.bin", cifar_record("\x13\x63", 1) + cifar_record("\x02\x05", 2));
  EXPECT_THAT(imported("cifar", "y"), ElementsAre(99, 5));
  EXPECT_THAT(imported("cifar --label coarse", "y"), ElementsAre(19, 2));
}

TEST_F(Import, FoldersOfImagesMayMixFormsAndHoldOtherFiles) {
  write_png("set/train/10.PNG", PNG_FORMAT_GRAY, Bytes{7, 8});
  write_png("set/train/9.png", PNG_FORMAT_RGBA, Bytes{1, 2, 3, 255, 4, 5, 6, 100});
  write_png("set/apple/a.jpg", PNG_FORMAT_RGB, Bytes{9, 9, 9, 0, 0, 200});
  succeed("touch set/README set/apple/Thumbs.db set/apple/._a.png && mkdir set/.git set/__MACOSX");
  EXPECT_THAT(imported("set"), ElementsAre(9, 9, 9, 0, 0, 200, 1, 2, 3, 4, 5, 6, 7, 7, 7, 8, 8, 8));
  EXPECT_THAT(read_numbers(folder / "out.h5", "y"), ElementsAre(0, 1, 1));
  EXPECT_THAT(label_names(), ElementsAre("apple", "train"));
  EXPECT_THAT(refusal("."), HasSubstr("holds folders"));
  write_png("set/train/wide.png", PNG_FORMAT_GRAY, Bytes{1, 2, 3});
  EXPECT_THAT(refusal("set"), HasSubstr("wide.png has 1x3 pixels"));
  succeed("head -c 60 set/train/9.png >set/train/wide.png");
  EXPECT_THAT(refusal("set"), HasSubstr("cannot read set/train/wide.png"));
}

TEST_F(Import, NewImagesNeedNoClasses) {
  write_png("set/dark/a.png", PNG_FORMAT_RGB, Bytes{1, 2, 3, 4, 5, 6});
  write_png("set/light/a.png", PNG_FORMAT_RGB, Bytes{250, 251, 252, 253, 254, 255});
  write_png("new/10.png", PNG_FORMAT_GRAY, Bytes{7, 8});
  write_png("new/9.png", PNG_FORMAT_GRAY, Bytes{240, 241});
  EXPECT_THAT(refusal("new"), HasSubstr("--no-label"));
  EXPECT_THAT(imported("new --no-label"), ElementsAre(240, 241, 7, 8));
  succeed("dunlin-data import set --out set.h5");
  succeed("dunlin-dsgd train --data set.h5 --model linear --steps 20 --out run");
  const std::string predict = "dunlin-dsgd predict --run run --output p.csv --overwrite --data ";
  succeed(predict + "new");
  EXPECT_EQ(read_file(folder / "p.csv"), "prediction\nlight\ndark\n");
  succeed(predict + "new/10.png");
  EXPECT_EQ(read_file(folder / "p.csv"), "prediction\ndark\n");
}

TEST_F(Import, SixteenBitsSurviveAndTransparencyChangesNoValue) {
  // libpng's writer takes values that are multiplied by their alpha, and stores them undone.
  write_png("set/c/faint.png", PNG_FORMAT_LINEAR_Y_ALPHA,
            std::vector<std::uint16_t>{100, 13'107, 0, 65'535});
  write_png("set/a/deep.png", PNG_FORMAT_LINEAR_Y, std::vector<std::uint16_t>{1, 60'000});
  write_png("set/b/flat.png", PNG_FORMAT_GRAY, Bytes{0, 255});
  EXPECT_THAT(imported("set"), ElementsAre(1, 60'000, 0, 65'535, 500, 0));
}

TEST_F(Import, NewImagesTakeTheDepthOfTheTrainingData) {
  write_png("flat/a/1.png", PNG_FORMAT_GRAY, Bytes{2, 255});
  write_png("deep/a/1.png", PNG_FORMAT_LINEAR_Y, std::vector<std::uint16_t>{400, 65'535});
  succeed("dunlin-data import flat --out flat.h5 && dunlin-data import deep --out deep.h5");
  EXPECT_THAT(imported("flat --like deep.h5"), ElementsAre(514, 65'535));
  EXPECT_THAT(imported("deep --like flat.h5"), ElementsAre(2, 255));
  EXPECT_THAT(message("dunlin-dsgd train --data flat.h5 --test deep.h5 --out run"),
              HasSubstr("its images have 16 bits"));
}

TEST_F(Import, NothingIsSilentlyLeftBlankOrOut) {
  write_png("set/a/1.png", PNG_FORMAT_GA, Bytes{0, 0, 0, 255});
  EXPECT_THAT(refusal("set"), HasSubstr("lies in its transparency"));
  write_png("set/a/1.png", PNG_FORMAT_RGBA, Bytes{1, 2, 3, 0, 1, 2, 4, 255});
  write_png("set/b/1.png", PNG_FORMAT_GA, Bytes{9, 255, 9, 255});
  EXPECT_THAT(imported("set"), ElementsAre(1, 2, 3, 1, 2, 4, 9, 9, 9, 9, 9, 9));
  succeed("dunlin-dsgd train --data out.h5 --steps 1 --out run && touch set/a/2.tif && mkfifo p");
  const std::string predict = "dunlin-dsgd predict --run run --overwrite ";
  EXPECT_THAT(message(predict + "--data set/a --output p.csv"), HasSubstr("2.tif is neither"));
  EXPECT_THAT(message(predict + "--data set/b --output p"), HasSubstr("a device or a pipe"));
}

TEST_F(Import, Jpeg) {
  const Bytes pixel{200, 100, 30};
  tjhandle encoder = tjInitCompress();
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  ASSERT_EQ(
      tjCompress2(encoder, pixel.data(), 1, 0, 1, TJPF_RGB, &bytes, &size, TJSAMP_444, 100, 0), 0);
  succeed("mkdir -p set/a");
  write_file(folder / "set/a/photo.JPEG", {reinterpret_cast<const char*>(bytes), size});
  tjFree(bytes);
  tjDestroy(encoder);
  EXPECT_THAT(imported("set"), Pointwise(DoubleNear(2), Numbers{200, 100, 30}));
  succeed("truncate -s -4 set/a/photo.JPEG");
  EXPECT_THAT(refusal("set"), HasSubstr("photo.JPEG"));
}

TEST_F(Import, ATestSetThatLacksAClassKeepsItsMeaning) {
  write_png("train/dark/1.png", PNG_FORMAT_GRAY, Bytes{0, 10});
  write_png("train/light/1.png", PNG_FORMAT_GRAY, Bytes{250, 240});
  write_png("test/light/1.png", PNG_FORMAT_GRAY, Bytes{230, 245});
  succeed("dunlin-data import train --out train.h5 && dunlin-data import test --out test.h5");
  succeed("dunlin-data shard train.h5 --shards 2 --out shards");
  succeed(mpirun(2) +
          "dunlin-dsgd train --data shards --test test.h5 --model linear --steps 20 --out run");
  EXPECT_EQ(summary("test_accuracy"), 1);
}

}  // namespace
}  // namespace dunlin::test
