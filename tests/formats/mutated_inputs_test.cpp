#include <algorithm>
#include <array>

#include <gmock/gmock.h>

#include "fuzz/readers.hpp"
#include "io/diagnostics.hpp"
#include "io/text.hpp"
#include "stats/random.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

constexpr std::size_t kMutantsOfEachReader = 1500;

/// The slips of a copy that broke off, of a damaged disk, and of editing by hand.
class Mutator {
 public:
  explicit Mutator(std::string_view name) : random_(1, name) {}

  std::string mutant_of(const std::vector<std::string>& samples) {
    constexpr std::array kSlips{&Mutator::truncate,   &Mutator::flip_bit,    &Mutator::swap_lines,
                                &Mutator::drop_line,  &Mutator::repeat_line, &Mutator::swap_word,
                                &Mutator::put_number, &Mutator::put_sign};
    text_ = any_of(samples);
    for (std::size_t left = 1 + random_.below(3); left > 0 && !text_.empty(); --left) {
      (this->*any_of(kSlips))();
    }
    return text_;
  }

 private:
  struct Part {
    std::size_t start;
    std::size_t size;
  };

  template <class Items>
  const Items::value_type& any_of(const Items& items) {
    return items.at(random_.below(items.size()));
  }

  std::size_t any_place() { return random_.below(text_.size()); }

  /// With its line feed.
  Part any_line() {
    const std::size_t start = text_.rfind('\n', any_place()) + 1;
    return {start, std::min(text_.find('\n', start), text_.size() - 1) + 1 - start};
  }

  /// It is empty, at the end, if no such character follows the place that was drawn.
  Part any_run_of(std::string_view characters) {
    const std::size_t within = text_.find_first_of(characters, any_place());
    if (within == std::string::npos) {
      return {text_.size(), 0};
    }
    const std::size_t start = text_.find_last_not_of(characters, within) + 1;
    return {start, std::min(text_.find_first_not_of(characters, within), text_.size()) - start};
  }

  std::string text_at(Part part) const { return text_.substr(part.start, part.size); }
  void replace(Part part, std::string_view text) { text_.replace(part.start, part.size, text); }

  void truncate() { text_.resize(any_place()); }

  void flip_bit() {
    char& byte = text_[any_place()];
    byte = static_cast<char>(static_cast<unsigned char>(byte) ^ (1U << random_.below(8)));
  }

  void swap_lines() {
    const std::array lines{any_line(), any_line()};
    const auto [upper, lower] = std::ranges::minmax(lines, {}, &Part::start);
    const std::string upper_text = text_at(upper);
    const std::string lower_text = text_at(lower);
    replace(lower, upper_text);
    replace(upper, lower_text);
  }

  void drop_line() { replace(any_line(), ""); }

  void repeat_line() {
    const Part line = any_line();
    text_.insert(line.start, text_at(line));
  }

  void swap_word() {
    constexpr std::string_view kLetters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const std::string word = text_at(any_run_of(kLetters));
    replace(any_run_of(kLetters), word);
  }

  void put_number() {
    constexpr std::array kExtremes{"0",     "-1",  "-0",  "0.5",        "1e-320",
                                   "1e24",  "nan", "inf", "4294967296", "9223372036854775807",
                                   "1e308", "",    "1,5", "1e999",      "18446744073709551616"};
    const Part number = any_run_of("0123456789.");
    replace(number, any_of(kExtremes));
  }

  void put_sign() {
    constexpr std::string_view kSigns = "\"'\\<>{}[]&:;,|=#\t\r\n\x1B\xE9";
    const char sign = any_of(kSigns);
    text_.insert(any_place(), 1, sign);
  }

  RandomStream random_;
  std::string text_;
};

class EachReader : public testing::TestWithParam<std::string> {
 protected:
  static const fuzz::Reader& reader() { return find_named(fuzz::readers(), "reader", GetParam()); }

  bool accepts(const std::string& input) const {
    try {
      return fuzz::accepts(reader(), folder_.path("."), input);
    } catch (const fuzz::BrokenProperty& broken) {
      ADD_FAILURE() << "It must hold that " << broken.what() << "\nThe input: " << printable(input);
      return false;
    }
  }

 private:
  Folder folder_;
};

TEST_P(EachReader, AcceptsItsSamples) {
  const std::vector<std::string> samples = fuzz::samples_of(reader());
  ASSERT_FALSE(samples.empty());
  for (const std::string& sample : samples) {
    EXPECT_TRUE(accepts(sample)) << sample;
  }
}

TEST_P(EachReader, RefusesADamagedSampleClearlyOrReadsItSoundly) {
  const std::vector<std::string> samples = fuzz::samples_of(reader());
  Mutator mutator(GetParam());
  std::size_t accepted = 0;
  for (std::size_t i = 0; i < kMutantsOfEachReader && !HasFailure(); ++i) {
    accepted += accepts(mutator.mutant_of(samples)) ? 1U : 0U;
  }
  // Otherwise the properties of one outcome would hardly be tried.
  EXPECT_GT(accepted, kMutantsOfEachReader / 50);
  EXPECT_GT(kMutantsOfEachReader - accepted, kMutantsOfEachReader / 50);
}

std::vector<std::string> names_of_readers() {
  std::vector<std::string> names;
  for (const fuzz::Reader& reader : fuzz::readers()) {
    names.emplace_back(reader.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Mutants, EachReader, testing::ValuesIn(names_of_readers()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace echelon::test
