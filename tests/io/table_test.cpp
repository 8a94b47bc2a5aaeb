#include "io/importer.hpp"

#include "io/decimal.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <fstream>

namespace dunlin::test {
namespace {

using testing::IsEmpty;

struct Imported {
  Numbers x;
  Numbers y = {};
  std::vector<std::string> classes = {};
  Columns columns = {};
  std::string report = {};
  Numbers indices = {};
};

class TextImport : public testing::Test {
 protected:
  Imported import_file(ImportRequest request) const {
    request.input = folder_ / "t";
    hdf5::Writer out(folder_ / "t.h5");
    const std::string report = import_dataset(request, out);
    const hdf5::Reader file(out.close().path());
    const auto numbers = [&](const std::string& name) {
      return file.has(name) ? file.open(name).read_all<double>() : Numbers();
    };
    return {numbers(file.has("x/data") ? "x/data" : "x"),
            numbers("y"),
            file.has("label_names") ? file.open("label_names").read_strings()
                                    : std::vector<std::string>(),
            read_columns(file).value_or(Columns{}),
            report,
            numbers("x/indices")};
  }

  Imported read(const std::string& text, const ImportRequest& request = {}) const {
    std::ofstream(path()) << text;
    return import_file(request);
  }

  std::string refusal(const std::string& text, const ImportRequest& request = {}) const {
    return message_of([&] { read(text, request); });
  }

  /// The values of one column of cells, beside a label.
  Numbers values(const std::vector<std::string>& cells, const ImportRequest& request = {}) const {
    std::string text = "value\tlabel\n";
    for (const std::string& cell : cells) text += cell + "\t1\n";
    return read(text, request).x;
  }

  Path path() const { return folder_ / "t"; }

 private:
  TemporaryFolder folder_;
};

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST_F(TextImport, NoRowIsMistakenForACommentOrATotal) {
  EXPECT_THAT(refusal("kind,y\na,1\nb,2\n# 2,3\na,4\n"), HasSubstr("line 4 may be a comment"));
  EXPECT_THAT(read("kind,y\na,1\nb,2\n\"# 2\",3\na,4\n").y, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(read("kind,y\na,1\nb,2\n# checked, twice\na,4\n").y, ElementsAre(1, 2, 4));
  EXPECT_THAT(read("x,y\n5,1\n6,2\n# 2,3\n7,4\n").y, ElementsAre(1, 2, 4));
  EXPECT_THAT(refusal("kind,y\n# 2,3\na,1\nb,2\n"), HasSubstr("line 2 may be a comment"));
  EXPECT_THAT(refusal("kind,x,y\na,1,1\nb,2,2\n# 2,,3\n"), HasSubstr("line 4 may be a comment"));
  const Columns rated = read("kind,y\na,good\nb,average\na,good\n").columns;
  EXPECT_THAT(read("kind,y\na,good\nb,good\nTotal,\n", {.like = rated}).y, ElementsAre(1, 1));
  const Columns known = read("kind,y\na,1\nTotal,2\na,3\n").columns;
  EXPECT_THAT(read("kind,y\na,1\na,2\nTotal,3\n", {.like = known}).y, ElementsAre(1, 2, 3));
}

TEST(Decimal, RoundsAsTheStandardLibraryDoes) {
  Random random = seeded(1);
  DecimalReader reader;
  for (int trial = 0; trial < 100'000; ++trial) {
    const double value = random.normal() * std::pow(10, static_cast<double>(random.below(20)) - 6);
    const std::string text = trial % 8 == 0 ? fmt::format("{:.{}e}", value, random.below(20))
                                            : fmt::format("{:.{}f}", value, random.below(14));
    const std::string line = text + (trial % 2 == 0 ? ",12345678" : "");
    std::string_view rest = line;
    ASSERT_EQ(reader.take(rest), std::strtod(text.c_str(), nullptr)) << text;
    ASSERT_EQ(rest.size(), line.size() - text.size());
  }
}

TEST_F(TextImport, EverySpellingOfATableGivesThatTable) {
  for (const char* text :
       {"a,b,c\n1.5,2000,cat\n-3,4,dog\n5,6,cat\n", "1.5,2000,cat\n-3,4,dog\n5,6,cat",
        "\xef\xbb\xbf\"a\";\"b\";\"c\"\r\n1,5;2.000;cat\r\n-3;4;dog\r\n;;\r\n5;6;CAT.\r\n",
        "sep=|\ra|b|c\r1.5|2e3|cat\r-3|4|dog\r5|6|cat\r",
        "Pets, 2024\n\na\tb\tc\t\n1.5\t2,000\tcat\t\n(3)\t4\tdog\t\n5\t6\tcat\t\nSource: us\n",
        "# a b c\n 1.5  2.0D3 cat\n-3\t4 dog\n# \"note\n5 6 \"cat\"\n",
        "Pets,,\nSizes,,Kinds\na,b,c\nkg,(m),\n1.5, 2000 , cat\n-3,4,dog\n5,6,cat\nTotal,2010,\n",
        "\"\",a,b,c\n\"1\",1.5,2000,cat\n\"2\",-3,4,dog\n\"3\",5,6,cat\n",
        "a b c\nTom 1.5 2000 cat\nRex -3 4 dog\nKit 5 6 cat\n",
        "PetId,a,b,note,c\n1,$1.50,\"2,000\",,cat\n2,-$3,4,,dog\n3,$5,6,,cat\n",
        "a,b,c\n1.5%,2000 g,cat\n−3%,4 g,dog\na,b,c\n5%,6 g,cat\n",
        ",0,1,2\n0,1.5,2000,cat\n1,-3,4,dog\n2,5,6,cat\n",
        "```csv\n\"a\nin cm\",b,c\n1.5,2000,cat\n-3,4,dog\n5,6,cat\n```\n"}) {
    SCOPED_TRACE(text);
    const Imported table = read(text);
    EXPECT_THAT(table.x, ElementsAre(1.5, 2000, -3, 4, 5, 6));
    EXPECT_THAT(table.y, ElementsAre(0, 1, 0));
    EXPECT_EQ(table.classes.size(), 2);
  }
}

TEST_F(TextImport, TheFirstRowIsDataUnlessItReadsAsNames) {
  EXPECT_THAT(read("0,1,2\n3,4,5\n").y, ElementsAre(2, 5));
  EXPECT_THAT(read("0,1,2\n0.5,0.25,1\n").y, ElementsAre(1));
  EXPECT_THAT(read("0,1,2\n0.5,0.25,1\n", {.header = "none"}).y, ElementsAre(2, 1));
  EXPECT_THAT(read("7,8\n1,2\n", {.header = "1"}).y, ElementsAre(2));
  EXPECT_THAT(read("cap,kind\nx,p\nb,e\nx,e\n").y, ElementsAre(1, 0, 0));
  EXPECT_THAT(read("x,p\nb,e\nx,e\n").y, ElementsAre(1, 0, 0));
  EXPECT_THAT(read("name,2019,2020,2021\nx,5,3,1\ny,1,2,3\n").y, ElementsAre(1, 3));
  EXPECT_THAT(read("age,1st,class\n1,2,a\n3,4,b\n").x, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(read("my x\n1\n2\n", {.no_label = true}).x, ElementsAre(1, 2));
}

TEST_F(TextImport, LineEndsMayFallOnAnyBoundaryOfABlock) {
  for (const std::string pad : {"", " ", "  ", "   ", "    "}) {
    const std::string text = pad + repeated("1,2\r\n", 20'000);
    EXPECT_EQ(read(text).y, Numbers(20'000, 2));
    EXPECT_THAT(refusal(text + "1,2,3"), HasSubstr("line 20001: 3 cells"));
  }
}

TEST_F(TextImport, TextsBecomeCategoriesOrAreLeftOut) {
  std::string text = "name,size,y\n";
  for (int i = 0; i < 30; ++i) text += fmt::format("\"N, {}\",{},{}\n", i, i % 2 ? "s10" : "s2", i);
  const Imported table = read(text);
  EXPECT_THAT(table.columns.feature_names(), ElementsAre("size=s2", "size=s10"));
  EXPECT_THAT(std::span(table.x).first(4), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(table.report, HasSubstr("free text (--categorical keeps them): 'name'"));
  EXPECT_EQ(read(text, {.label = "SIZE", .categorical = "name,3"}).columns.features, 60);
  EXPECT_THAT(read("x,y\n1,a\n2,A\n3,\"b \"\"c\"\"\"\n").classes, ElementsAre("A", "a", "b \"c\""));
  EXPECT_EQ(read("x,y\n" + repeated("2,0\n3,0\n5more,1\n", 5)).columns.features, 3);
}

TEST_F(TextImport, MissingCellsAreNeverSilentlyZero) {
  const std::string text = "a,b,y\n1,u,1\n,v,2\n4,NA,3\n7,u,?\n";
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("3 rows (lines 3, 4, 5)"), HasSubstr("--missing")));
  EXPECT_THAT(read(text, {.missing = "drop"}).x, ElementsAre(1, 1, 0));
  EXPECT_THAT(read(text, {.missing = "zero"}).x, ElementsAre(1, 1, 0, 0, 0, 1, 4, 0, 0));
  EXPECT_THAT(read(text, {.missing = "mean"}).x, ElementsAre(1, 1, 0, 4, 0, 1, 4, 2. / 3, 1. / 3));
  EXPECT_THAT(values({"1", "-999", "3"}, {.missing = "mean", .na = "-999"}), ElementsAre(1, 2, 3));
  EXPECT_THAT(refusal("a,b,y\nu,1,2\nv,3,4\nu,,\n"), HasSubstr("(line 4)"));
  EXPECT_THAT(refusal("x,y\n#N/A,1\n2,3\n"), HasSubstr("(line 2)"));
}

TEST_F(TextImport, DatesAreDaysSince1970) {
  for (const char* day :
       {"2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024", "January 31, 2024",
        "2024-01-31T05:30:00+05:30", "2024-01-31 12:00 AM", "2024-01-30 23:00:00.0-0100"}) {
    EXPECT_THAT(values({day}), ElementsAre(19'753)) << day;
  }
  EXPECT_THAT(refusal("when,y\n01/02/1970,1\n"), HasSubstr("--dates"));
  EXPECT_THAT(values({"01/02/1970"}, {.dates = "dmy"}), ElementsAre(31));
  EXPECT_THAT(values({"01/02/1970 18:00"}, {.dates = "mdy"}), ElementsAre(1.75));
}

TEST_F(TextImport, WhatIsInDoubtIsRefusedWithItsPlace) {
  EXPECT_THAT(refusal("a;b\n1,250;2\n"), HasSubstr("'1,250' may be 1250 or 1.25"));
  EXPECT_THAT(refusal("a;b\n1.250;2\n"), HasSubstr("--decimal"));
  EXPECT_THAT(values({"1,250"}, {.decimal = "point"}), ElementsAre(1250));
  const std::string top = "a,b\n" + repeated("1.5,2\n", 2000);
  EXPECT_THAT(refusal(top + "high,2\n"), HasSubstr("line 2002, column 'a': 'high' is not"));
  EXPECT_THAT(refusal(top + "inf,2\n"), HasSubstr("not a finite number"));
  EXPECT_THAT(refusal(top + "5%,2\n"), HasSubstr("'5%'"));
  EXPECT_THAT(refusal(top + "1,5,2\n"), HasSubstr("line 2002: 3 cells"));
  EXPECT_THAT(refusal(top + "1.5\n"), HasSubstr("line 2002: 1 cell"));
  EXPECT_THAT(refusal(top + "\"1,2\n3,4\n"), HasSubstr("line 2002: a quote opens"));
  EXPECT_THAT(refusal("a,b\n1,5,2,5\n3,5,4,5\n5,5,6,5\n"), HasSubstr("has 2 names"));
  EXPECT_THAT(refusal("a,b\n1,caf\xe9\n"), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal("a,b\n1,2\n", {.label = "c"}), HasSubstr("it has 'a', 'b'"));
  EXPECT_THAT(refusal("a,b\n"), HasSubstr("no rows"));
}

TEST_F(TextImport, NewDataIsEncodedAsTheOldWas) {
  const Columns old =
      read("id,body mass,sex,y\n1,2,f,no\n2,4,m,yes\n3,-9,m,yes\n", {.missing = "mean", .na = "-9"})
          .columns;
  const Imported shuffled = read("Y,note,Sex,Body_Mass\nyes,a,m,7\nmaybe,b,x,-9\n", {.like = old});
  EXPECT_THAT(shuffled.x, ElementsAre(7, 0, 1, 3, 0, 0));
  EXPECT_THAT(shuffled.y, ElementsAre(1, 2));
  EXPECT_THAT(shuffled.report, HasSubstr("had no 'x' in 'sex'"));
  for (const char* text : {"sex,body mass\nf,5\n", "9,5,f\n", "body mass,sex,y\n5,f,\n"}) {
    const Imported bare = read(text, {.like = old});
    EXPECT_THAT(bare.x, ElementsAre(5, 1, 0)) << text;
    EXPECT_THAT(bare.y, IsEmpty());
  }
  EXPECT_THAT(refusal("weight,sex,y\n1,f,no\n", {.like = old}), HasSubstr("'body mass'"));
  EXPECT_THAT(read("1,2\n3,4\n", {.like = Columns{2}}).x, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(read("1,2,5\n3,4,6\n", {.like = Columns{2}}).y, ElementsAre(5, 6));
}

TEST_F(TextImport, Libsvm) {
  const Imported one = read("# made by hand\n+1 qid:7 3:0.5 1:2 # note\r\n-1\n\n2 4:1e-3 \n");
  EXPECT_THAT(one.x, ElementsAre(2, 0.5, 1e-3));
  EXPECT_THAT(one.indices, ElementsAre(0, 2, 3));
  EXPECT_THAT(one.y, ElementsAre(1, -1, 2));
  EXPECT_EQ(one.columns.features, 4);
  const Imported zero = read("1 2:5\n2 0:6\n");
  EXPECT_THAT(zero.indices, ElementsAre(2, 0));
  const Imported fewer = read("1 1:5 9:1\n", {.like = zero.columns});
  EXPECT_THAT(fewer.indices, ElementsAre(1));
  EXPECT_EQ(fewer.columns.features, 3);
  EXPECT_THAT(read("1:5 2:6\n").y, IsEmpty());
  EXPECT_THAT(refusal("1 0:5\n", {.like = one.columns}), HasSubstr("counts its features from 0"));
  EXPECT_THAT(refusal("1 1:1\n1 2:1 2:3\n"), HasSubstr("line 2: the index 2 occurs twice"));
  EXPECT_THAT(refusal("1,2 1:1\n"), HasSubstr("'1,2' is not one number"));
  EXPECT_THAT(refusal("1 1:1 2:nan\n"), HasSubstr("'2:nan'"));
}

TEST_F(TextImport, Limits) {
  EXPECT_THAT(refusal("1 1:1 4000000000:1\n"), HasSubstr("limit"));
  EXPECT_THAT(refusal(repeated("1,", 1'000'001)), HasSubstr("1000000 columns at most"));
  const auto packed = [&](const std::string& block, int times) {
    gzFile file = gzopen(path().c_str(), "wb");
    gzwrite(file, block.data(), block.size());
    gzclose(file);
    std::ofstream(path(), std::ios::app) << repeated(read_file(path()), times);
    return message_of([&] { import_file({}); });
  };
  EXPECT_THAT(packed(std::string(1 << 20, '7'), 70), HasSubstr("64 MB at most"));
  EXPECT_THAT(packed("1 1:1 #" + std::string(1 << 20, ' ') + "\n", 120), HasSubstr("500 times"));
}

TEST_F(TextImport, MissingCellsAreCountedByColumnAndNorthAmericaGetsAHint) {
  const std::string table = "a,region,y\n1,EU,0\nNA,AS,1\n3,NA,0\n4,NA,1\n5,EU,\n";
  const auto hint = HasSubstr("NA counts as missing in 'region';");
  EXPECT_THAT(refusal(table), hint);
  EXPECT_THAT(read(table, {.missing = "drop"}).report,
              testing::AllOf(HasSubstr("cells, in 'a' (1), 'region' (2), 'y' (1)"), hint));
  EXPECT_THAT(read(table, {.missing = "zero"}).report,
              testing::AllOf(HasSubstr("labels, in 'y' (1)\n"),
                             HasSubstr("zero, in 'a' (1), 'region' (2)\n")));
  EXPECT_THAT(read(table, {.missing = "drop", .categorical = "region"}).report, testing::Not(hint));
}

TEST_F(TextImport, OtherEncodingsAreSentToExcelsUtf8) {
  using namespace std::string_literals;
  for (const std::string& text : {"a,b\n1,caf\xe9\n"s, "caf\xe9,b\n1,2\n"s,
                                  "\xff\xfe"
                                  "a\0,\0b\0"s}) {
    EXPECT_THAT(refusal(text), HasSubstr("\"CSV UTF-8\""));
  }
}

}  // namespace
}  // namespace dunlin::test
