#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace echelon {

/// In lower case, and less any ".gz": ".json" for "A.JSON.gz".
std::string format_extension(std::string_view path);

// These throw InputError.

/// Whether the name ends in ".gz". It may not promise any other compression.
bool asks_for_gzip(std::string_view path);

/// Refuses a name that promises another format than `what` is written in.
void check_extension(std::string_view path, std::string_view what,
                     std::initializer_list<std::string_view> extensions);

}  // namespace echelon
