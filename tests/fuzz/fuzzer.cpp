// What libFuzzer calls. tools/fuzz sets the variables:
//   ECHELON_FUZZ_SAMPLES   writes each reader's samples to a folder within this one, and ends
//   ECHELON_FUZZ_READERS   such as "dax" or "stg+tables"; each gets every input
//   ECHELON_FUZZ_SCRATCH   an empty folder
//   ECHELON_FUZZ_FINDINGS  keeps the shortest input that breaks each property; unset, it aborts

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "fuzz/readers.hpp"
#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon::fuzz {
namespace {

std::string fuzz_setting(const std::string& name) {
  const char* value = std::getenv(("ECHELON_FUZZ_" + name).c_str());
  return value == nullptr ? "" : value;
}

void write_samples(const std::filesystem::path& folder) {
  for (const Reader& reader : readers()) {
    std::filesystem::create_directories(folder / reader.name);
    std::size_t number = 0;
    for (const std::string& sample : samples_of(reader)) {
      save(folder / reader.name / std::to_string(++number), sample);
    }
  }
}

// Going on saves a restart for each of the thousands of inputs that show the same fault.
void keep_finding(const Reader& reader, std::string_view message, std::string_view input) {
  const std::string folder = fuzz_setting("FINDINGS");
  if (folder.empty()) {
    std::cerr << "Broken property: " << message << '\n';
    std::abort();
  }
  std::string name =
      std::string(reader.name) + ' ' + std::string(message.substr(0, message.find('\n')));
  std::ranges::replace(name, ' ', '-');
  const std::string path = folder + '/' + name;
  if (!std::filesystem::exists(path) || input.size() < std::filesystem::file_size(path)) {
    save(path, input);
    save(path + ".txt", message);
  }
}

void fuzz_once(std::string_view input) {
  static const std::string names = fuzz_setting("READERS");
  static const std::string scratch = fuzz_setting("SCRATCH");
  for (const std::string_view name : split(names, '+')) {
    const Reader& reader = find_named(readers(), "reader", name);
    try {
      accepts(reader, scratch, input);
    } catch (const BrokenProperty& broken) {
      keep_finding(reader, broken.what(), input);
    }
  }
}

}  // namespace
}  // namespace echelon::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (const std::string folder = echelon::fuzz::fuzz_setting("SAMPLES"); !folder.empty()) {
    echelon::fuzz::write_samples(folder);
    std::exit(0);
  }
  if (!std::filesystem::is_directory(echelon::fuzz::fuzz_setting("SCRATCH"))) {
    std::cerr << "ECHELON_FUZZ_SCRATCH must name a folder; tools/fuzz sets it\n";
    std::exit(2);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  echelon::fuzz::fuzz_once({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
