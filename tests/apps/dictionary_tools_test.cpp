#include "io/hdf5_writer.hpp"
#include "io/image.hpp"
#include "io/png_writer.hpp"
#include "support/commands.hpp"

#include <turbojpeg.h>
#include <zlib.h>

namespace dunlin::test {
namespace {

class DictionaryTools : public CommandTest {
 protected:
  Image noisy_grey(Shape shape) const {
    Image image{shape, true, {}};
    Random random = seeded(0);
    for (std::size_t i = 0; i < shape.pixels(); ++i) {
      image.values.insert(image.values.end(), shape.channels,
                          static_cast<std::uint16_t>(30'000 + 2000 * random.normal()));
    }
    write_png(folder / "noisy.png", image);
    return image;
  }
};

TEST_F(DictionaryTools, CodesAreSparseAndRebuildTheSamples) {
  succeed("dunlin-data synth --dimension 8 --samples 5000 --condition 30 --out y.h5");
  Numbers y = read_numbers(folder / "y.h5", "x");
  for (double& value : y) value += 7;
  write_data(folder / "shifted.h5", {5000, 8}, y, {});
  succeed(mpirun(2) + "dunlin-dmsp learn --data shifted.h5 --precision f64 --out run");
  succeed("dunlin-data shard shifted.h5 --shards 1 --out shards");
  succeed(mpirun(2) +
          "dunlin-dmsp encode --run run --data shards --threshold 1e-8 --output codes.h5");
  const Numbers codes = read_numbers(folder / "codes.h5", "codes");
  const Numbers atoms = read_numbers(folder / "run/result.h5", "dictionary");
  EXPECT_THAT(read_numbers(folder / "run/result.h5", "offset"), testing::Each(DoubleNear(7, 1e-8)));
  EXPECT_NEAR(static_cast<double>(std::count(codes.begin(), codes.end(), 0)) / 40'000, 0.7, 0.01);
  Numbers rebuilt(y.size(), 7);
  for (std::size_t i = 0; i < rebuilt.size(); ++i) {
    for (std::size_t j = 0; j < 8; ++j) rebuilt[i] += codes[i / 8 * 8 + j] * atoms[j * 8 + i % 8];
  }
  EXPECT_LT(relative_error(rebuilt, y), 1e-8);
  EXPECT_GT(read_image(folder / "run/atoms.png").shape.width, 500);

  write_table("narrow.h5", 5);
  EXPECT_THAT(message("dunlin-dmsp encode --run run --data narrow.h5 --output other.h5"),
              HasSubstr("have 8 features, and the samples 4"));
  EXPECT_THAT(message("dunlin-dmsp encode --run run --data y.h5 --output y.h5 --overwrite"),
              HasSubstr("also an input"));
}

TEST_F(DictionaryTools, CodesOfFloatsFarFromZeroAreThoseOfDoubles) {
  succeed("dunlin-data synth --dimension 8 --samples 5000 --out y.h5");
  Numbers y = read_numbers(folder / "y.h5", "x");
  for (double& value : y) value = 1.6e7 + std::round(100 * value);
  write_data(folder / "double.h5", {5000, 8}, y, {});
  hdf5::Writer file(folder / "float.h5");
  file.write("x", y, {5000, 8}, H5T_NATIVE_FLOAT);
  file.commit();
  succeed("dunlin-dmsp learn --data double.h5 --precision f64 --out run");
  succeed("dunlin-dmsp encode --run run --data double.h5 --output a.h5");
  succeed("dunlin-dmsp encode --run run --data float.h5 --output b.h5");
  EXPECT_LT(relative_error(read_numbers(folder / "b.h5", "codes"),
                           read_numbers(folder / "a.h5", "codes")),
            1e-6);
}

TEST_F(DictionaryTools, PatchesHoldTheImagesOwnValues) {
  const Image image = noisy_grey({9, 12, 3});
  EXPECT_THAT(succeed("dunlin-data patches noisy.png --size 4 --stride 3 --out p.h5"),
              HasSubstr("6 patches of 4x4x3"));
  const Numbers x = read_numbers(folder / "p.h5", "x");
  EXPECT_EQ(x[((5 * 4 + 2) * 4 + 1) * 3], image.values[((3 + 2) * 12 + 6 + 1) * 3]);
  succeed("dunlin-data patches noisy.png --size 4 --remove-means --out centred.h5");
  const Numbers centred = read_numbers(folder / "centred.h5", "x");
  EXPECT_NEAR(std::accumulate(centred.begin(), centred.begin() + 48, 0.0), 0, 0.01);
  EXPECT_THAT(message("dunlin-data patches noisy.png --size 10 --out q.h5"), HasSubstr("--size"));
}

TEST_F(DictionaryTools, GreyThatIsStoredAsColourIsDenoisedAsGrey) {
  const Image noisy = noisy_grey({70, 80, 3});
  const std::string command = mpirun(3) + "dunlin-dmsp denoise --image noisy.png ";
  EXPECT_THAT(succeed(command + "--output clean.png"),
              testing::ContainsRegex("sigma (19|20)[0-9][0-9] "));
  const Image clean = read_image(folder / "clean.png");
  EXPECT_TRUE(clean.shape == noisy.shape && clean.deep);
  EXPECT_LT(relative_error(Numbers(clean.values.begin(), clean.values.end()),
                           Numbers(noisy.values.size(), 30'000)),
            0.01);
  EXPECT_THAT(message(command + "--output clean.png"), HasSubstr("exists"));
  EXPECT_THAT(message(command + "--output clean.jpg"), HasSubstr(".png"));
  EXPECT_THAT(message(command + "--output other.png --sigma -1"), HasSubstr("--sigma"));
}

TEST_F(DictionaryTools, AgentsThatDoNotAgreeDoNotSucceed) {
  succeed("dunlin-data synth --dimension 16 --samples 700 --out y.h5");
  const std::string learn =
      mpirun(7) + "dunlin-dmsp learn --data y.h5 --topology path --plain --rounds 1 ";
  EXPECT_THAT(message(learn, 3), HasSubstr("the agents do not agree"));
  succeed(learn + "--iterations 20 --out run");
  EXPECT_THAT(read_file(folder / "run/summary.json"), HasSubstr("\"converged\": false"));
}

TEST_F(DictionaryTools, ASigmaInTheUnitsOfEightBitsGetsARemark) {
  noisy_grey({40, 40, 1});
  const std::string command = "dunlin-dmsp denoise --image noisy.png --output a.png --overwrite ";
  EXPECT_THAT(succeed(command + "--sigma 8"), HasSubstr("far above --sigma 8"));
  EXPECT_THAT(succeed(command + "--sigma 1500"), testing::Not(HasSubstr("far above")));
  noisy_grey({9, 9, 1});
  succeed(command + "--sigma 8");
}

TEST_F(DictionaryTools, APortraitKeepsItsOrientationAndColours) {
  using namespace std::string_literals;
  const std::string exif = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  const std::vector<unsigned char> grey(256, 100);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  tjhandle encoder = tjInitCompress();
  ASSERT_EQ(
      tjCompress2(encoder, grey.data(), 16, 0, 16, TJPF_GRAY, &bytes, &size, TJSAMP_GRAY, 90, 0),
      0);
  std::string jpeg(bytes, bytes + size);
  tjFree(bytes);
  tjDestroy(encoder);
  jpeg.insert(20, "\xff\xe2\0\x13ICC_PROFILE\0\2\2def\xff\xe2\0\x13ICC_PROFILE\0\1\2abc"s);
  write_file(folder / "a.jpg", jpeg.insert(20, "\xff\xe1\0\x22"s + "Exif\0\0"s + exif));
  succeed("dunlin-dmsp denoise --image a.jpg --sigma 5 --output b.png");
  succeed("dunlin-dmsp denoise --image b.png --sigma 5 --output c.png");
  const PngChunks chunks = read_metadata(folder / "c.png");
  EXPECT_EQ(chunks.at("eXIf"), exif);
  const std::string packed = chunks.at("iCCP").substr(chunks.at("iCCP").find('\0') + 2);
  std::vector<Bytef> profile(6);
  size = profile.size();
  uncompress(profile.data(), &size, reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  EXPECT_EQ(std::string(profile.begin(), profile.end()), "abcdef");
}

TEST_F(DictionaryTools, DenoisingKeepsTransparency) {
  const Image noisy = noisy_grey({20, 30, 3});
  std::vector<std::uint16_t> alpha(600);
  std::ranges::iota(alpha, 65'000 - 600);
  write_png(folder / "a.png", noisy, {}, alpha);
  succeed(mpirun(2) + "dunlin-dmsp denoise --image a.png --sigma 0 --output b.png");
  std::vector<std::uint16_t> kept;
  EXPECT_EQ(read_image(folder / "b.png", /*values=*/true, &kept).shape, noisy.shape);
  EXPECT_EQ(kept, alpha);
}

}  // namespace
}  // namespace dunlin::test
