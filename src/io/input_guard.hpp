#pragma once

#include <functional>
#include <string>

namespace echelon {

/// While one lives, no output may be a file that this process or a child of it reads, under
/// whatever name or link, and whichever of the two is opened first. A guard within another's
/// lifetime does nothing.
class InputGuard {
 public:
  InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;
  ~InputGuard();

  // InputFile and OutputFile call these, and so must whatever reads a user's file in another way.
  // They throw InputError.
  static void note_input(const std::string& path);
  static void note_output(const std::string& path);
  /// Just before an output takes the place of the old file.
  static void note_replacement(const std::string& path);

  /// For a look at the old content of an output, which does not make it an input.
  static void without_guard(const std::function<void()>& look);

 private:
  bool is_outermost_;
};

}  // namespace echelon
