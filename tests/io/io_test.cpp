#include <cmath>
#include <filesystem>

#include <gmock/gmock.h>
#include <zlib.h>

#include "io/json.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/spec.hpp"
#include "observe/trace_csv.hpp"
#include "stats/descriptive.hpp"
#include "stats/percentiles.hpp"
#include "stats/random.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Numbers, TakeSimGridUnits) {
  EXPECT_EQ(parse_speed("2.5Gf"), Speed(2.5e9));
  EXPECT_EQ(parse_speed("3megaflops"), Speed(3e6));
  EXPECT_EQ(parse_speed("1e9"), Speed(1e9));
  EXPECT_EQ(parse_time("2h"), Seconds(7200));
  EXPECT_EQ(parse_time("500 ms"), Seconds(0.5));
  EXPECT_EQ(parse_size("4KiB"), Bytes(4096));
  EXPECT_EQ(parse_bandwidth("1Gbps"), Bandwidth(125e6));
  EXPECT_EQ(parse_count("1e6"), 1'000'000U);
  EXPECT_EQ(parse_count("18446744073709551615"), ~std::uint64_t{0});
}

TEST(Numbers, WholeOnesOfAnyLengthAreExact) {
  EXPECT_EQ(parse_number("007"), 7);
  EXPECT_EQ(parse_number("-999999999999999"), 1 - 1e15);
  EXPECT_EQ(parse_number("100000000000000000000"), 1e20);
  EXPECT_FALSE(std::signbit(parse_number("-0").value()));
  for (const char* text : {"-", "--1", "1-", "1:", "/1"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Numbers, RefuseWhatIsNoFiniteNumber) {
  for (const char* text : {"", "nan", "inf", "1e999", "1,5", "12abc", "+-1", "0x10"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_speed("1GHz"), std::nullopt);
  EXPECT_EQ(parse_count("-1"), std::nullopt);
  EXPECT_EQ(parse_count("1.5"), std::nullopt);
}

TEST(Spec, GivesValuesAndFallbacksAndNamesEachFault) {
  const std::vector<SpecParameter> parameters{{"tasks", "7", ""}, {"speed", "1Gf", ""}};
  const SpecSchema schema{"x", "", parameters};
  EXPECT_EQ(Spec("x: speed = 2Gf", schema)["tasks"].count(1, 9), 7U);
  EXPECT_EQ(Spec("x:speed=1e+9f+2Gf", schema)["speed"].split('+').at(1).speed(), Speed(2e9));
  EXPECT_THAT(refusal([&] { Spec("x:taks=1", schema); }), HasSubstr("did you mean 'tasks'"));
  EXPECT_THAT(refusal([&] { Spec("x:tasks=1,tasks=2", schema); }), HasSubstr("twice"));
  EXPECT_THAT(refusal([&] { Spec("x:100", schema); }), HasSubstr("NAME=VALUE"));
  EXPECT_EQ(refusal([&] { Spec("x:tasks=0", schema)["tasks"].count(1, 9); }),
            "x:tasks=0: tasks must be a whole number from 1 to 9, not '0'");
}

TEST(TextFile, IsTheSameHoweverItWasSaved) {
  const Folder folder;
  using namespace std::string_literals;
  EXPECT_EQ(read_text_file(folder.write("bom", "\xEF\xBB\xBF<\xC3\xA9")).text, "<é");
  EXPECT_EQ(read_text_file(folder.write("le", "\xFF\xFE<\0\xE9\0"s)).text, "<é");
  EXPECT_EQ(read_text_file(folder.write("be", "\0<\0\xE9"s)).text, "<é");

  gzFile packed = gzopen(folder.path("gz").c_str(), "wb");
  gzputs(packed, "<é and some more text");
  gzclose(packed);
  EXPECT_EQ(read_text_file(folder.path("gz")).text, "<é and some more text");

  const std::string cut = folder.write("cut", read_file(folder.path("gz")).substr(0, 20));
  EXPECT_THAT(refusal([&] { read_text_file(cut); }), HasSubstr("cut short"));
  EXPECT_THAT(refusal([&] { read_text_file(folder.path()); }), HasSubstr("directory"));
  EXPECT_THAT(refusal([&] { read_text_file(folder.write("blank", " \n")); }), HasSubstr("empty"));
}

TEST(Json, FaultsNameTheirLine) {
  const auto fault = [](const std::string& text) {
    const TextFile file{"f", text};
    return refusal([&] { read_json(file).at("a").items(); });
  };
  EXPECT_EQ(fault("{\n\n\"a\": 1\n}"), "f:3: expected an array in 'a', not '1'");
  EXPECT_EQ(fault("{\"a\": [],\n\"a\": []}"), "f:2: the key 'a' appears twice");
  EXPECT_THAT(fault("{\n\"a\": [1,"), HasSubstr("f:2: the file ends inside"));
  EXPECT_THAT(fault("{\n\"a\" []}"), HasSubstr("f:2: malformed JSON"));
  EXPECT_THAT(fault(std::string(100000, '[')), HasSubstr("nest more than"));
}

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const Folder folder;
  const std::string path = folder.write("result", "old");
  {
    OutputFile abandoned(path);
    abandoned.write("half");
    abandoned.flush();
  }
  EXPECT_EQ(read_file(path), "old");

  std::filesystem::create_symlink(path, folder.path("link"));
  OutputFile file(folder.path("link"));
  file.write("new");
  file.commit();
  EXPECT_EQ(read_file(path), "new");
  EXPECT_THAT(folder.names(), ElementsAre("link", "result"));
}

TEST(OutputFile, GzipHoldsAllThatAChildProcessWrote) {
  const Folder folder;
  const std::string command =
      "echelon run --platform clusters: --workflow epigenomics:tasks=20000 --trace ";
  shell(command + folder.path("t.csv") + " && " + command + folder.path("t.csv.gz"));
  const std::string plain = read_file(folder.path("t.csv"));
  EXPECT_GT(plain.size(), 1U << 20U);
  EXPECT_TRUE(shell("gzip -dc " + folder.path("t.csv.gz")).out == plain);
}

TEST(Warnings, CountEachKindOnceWithItsFirstLine) {
  Warnings warnings;
  EXPECT_THAT(warnings.messages(), IsEmpty());
  warnings.add("f", Line{9}, "odd");
  warnings.add("f", Line{4}, "odd");
  warnings.add("f", Line{5}, "other");
  EXPECT_THAT(warnings.messages(), ElementsAre("f:4: odd (2 times)", "f:5: other"));
}

TEST(UsersText, StaysText) {
  EXPECT_EQ(csv_field("plain-name"), "plain-name");
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("'x"), "''x");
  EXPECT_EQ(in_quotes("a\033[2J"), "'a\\x1b[2J'");
}

// For 1 to 5: s = sqrt(2.5), and the table gives t = 2.776 at four degrees of freedom.
TEST(Statistics, MatchAWorkedCase) {
  std::vector<double> values{4, 1, 5, 2, 3};
  EXPECT_EQ(mean(values), 3);
  EXPECT_NEAR(half_width_95(values).value(), 2.776 * 0.70711, 1e-3);
  EXPECT_EQ(half_width_95(std::span(values).first(1)), std::nullopt);
  Percentiles percentiles;
  for (const double value : values) {
    percentiles.add(value);
  }
  EXPECT_EQ(percentiles.at(95), 5);
  EXPECT_EQ(percentiles.at(40), 2);
  // With 6 to 200,000 too, the 95th percentile is 190,000, and it may come out a 4,096th low.
  for (int value = 6; value <= 200'000; ++value) {
    percentiles.add(value);
  }
  EXPECT_NEAR(percentiles.at(95), 190'000 - 23, 23.5);
}

TEST(RandomStream, DependsOnSeedAndName) {
  const auto first = [](std::uint64_t seed, const char* name) {
    return RandomStream(seed, name).uniform(0, 1);
  };
  EXPECT_EQ(first(1, "a"), first(1, "a"));
  EXPECT_NE(first(1, "a"), first(1, "b"));
  EXPECT_NE(first(1, "a"), first(1 + (std::uint64_t{1} << 32U), "a"));
}

}  // namespace
}  // namespace echelon::test
