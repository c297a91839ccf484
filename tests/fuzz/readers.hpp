#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// What the fuzzer and the property tests share: each reader, with what must hold for any input.
namespace echelon::fuzz {

/// what() is the property in fixed words; after a line feed come the details.
class BrokenProperty : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

struct Reader {
  std::string_view name;
  /// Reads the file and checks the result. Throws InputError or BrokenProperty.
  void (*read)(const std::string& path);
  /// Patterns from the root of the checkout.
  std::vector<std::string> sample_files;
  std::vector<std::string> sample_texts = {};
  bool names_the_file = true;  ///< In every refusal.
};

std::span<const Reader> readers();

/// Inputs that the reader accepts. Call it in the root of the checkout.
std::vector<std::string> samples_of(const Reader& reader);

/// Saves `input` in `folder` and tells whether the reader accepts it. No input can make it open a
/// file elsewhere, but for the system's time zones. Throws BrokenProperty.
bool accepts(const Reader& reader, const std::string& folder, std::string_view input);

void save(const std::string& path, std::string_view content);

}  // namespace echelon::fuzz
