#include "cli/python_handover.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <unistd.h>

#ifndef ECHELON_PYTHON
#define ECHELON_PYTHON "python3"
#endif

namespace echelon::cli {
namespace {

constexpr int kNoPython = 2;

// The package that was built beside the program goes before an installed one.
constexpr const char* kStartOfPackage = R"(
import os, sys
program = sys.argv.pop(1)
sys.path[:] = [os.path.join(os.path.dirname(program), "python"), *filter(None, sys.path)]
try:
    from echelon.__main__ import main
except ImportError as error:
    print(f"error: a plugin in Python needs the package echelon, which {sys.executable} cannot import: {error};",
          "install it with pip, or name another Python in ECHELON_PYTHON", file=sys.stderr)
    sys.exit(2)
sys.exit(main(program))
)";

bool lists_python_file(const std::string& value) {
  return value.ends_with(".py") || value.find(".py,") != std::string::npos ||
         value.find(".py;") != std::string::npos;
}

}  // namespace

// The file's name may come from --vary, as the plugin's whole value or for a placeholder in it.
bool names_python_plugin(const std::vector<std::string>& words) {
  bool varies_plugin = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string given =
        words[at] + ((words[at] == "--plugin" || words[at] == "--vary") && at + 1 < words.size()
                         ? '=' + words[at + 1]
                         : "");
    if (given.starts_with("--plugin=") && given.ends_with(".py")) {
      return true;
    }
    varies_plugin = varies_plugin || given.starts_with("--vary=plugin=") ||
                    (given.starts_with("--plugin=") && given.ends_with('}'));
  }
  return varies_plugin && std::ranges::any_of(words, lists_python_file);
}

int hand_over_to_python(const std::filesystem::path& program,
                        const std::vector<std::string>& words) {
  const char* chosen = std::getenv("ECHELON_PYTHON");
  std::vector<std::string> all{chosen != nullptr && *chosen != '\0' ? chosen : ECHELON_PYTHON, "-c",
                               kStartOfPackage, program};
  all.insert(all.end(), words.begin(), words.end());
  std::vector<char*> argv(all.size() + 1);
  std::ranges::transform(all, argv.begin(), [](std::string& word) { return word.data(); });
  execvp(argv.front(), argv.data());
  static_cast<void>(std::fprintf(
      stderr, "error: a plugin in Python needs %s: %s; name another Python in ECHELON_PYTHON\n",
      argv.front(), std::strerror(errno)));
  return kNoPython;
}

}  // namespace echelon::cli
