#pragma once

#include <string>
#include <string_view>

namespace echelon {

/// Finds the valid name that is nearest to an unknown one, among any number of them.
class Suggestion {
 public:
  explicit Suggestion(std::string_view unknown);

  void consider(std::string_view name) { consider(name, name); }
  /// Suggests `name` if `spelling` is the nearest.
  void consider(std::string_view spelling, std::string_view name);

  /// "; did you mean 'NAME'?", or nothing if no name is near.
  std::string text() const;

 private:
  std::string unknown_;
  std::size_t distance_;  ///< A name must be nearer than this.
  std::string nearest_;
};

template <class Names>
std::string did_you_mean(std::string_view unknown, const Names& names) {
  Suggestion suggestion(unknown);
  for (const auto& name : names) {
    suggestion.consider(name);
  }
  return suggestion.text();
}

}  // namespace echelon
