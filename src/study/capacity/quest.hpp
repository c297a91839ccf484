#pragma once

#include "study/sweep/study.hpp"

namespace echelon {

/// What a capacity search looks for.
enum class Quest : std::uint8_t { kSmallest, kLargest, kCheapest, kTree };

std::string_view name_of(Quest quest);

/// The one that is asked for, or that the variables suggest. Throws InputError if they do not suit
/// it.
Quest quest_of(const Study& study);

/// Whether a variable decides which jobs can run at all.
bool varies_platform(const Study& study);

}  // namespace echelon
