#pragma once

#include <array>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace echelon {

/// Calls `make(piece)` until it returns false for the last piece, and `use(piece)` on each in turn.
/// If there are several, a second thread makes the later ones meanwhile; it is gone on return.
/// Pieces are used again. What `make` throws comes after the pieces before it.
template <class Piece, class Make, class Use>
void read_ahead(const Make& make, const Use& use) {
  struct Place {
    Piece piece;
    bool has_more = false;
    std::exception_ptr fault;
  };
  constexpr std::size_t kPlaces = 4;
  std::array<Place, kPlaces> places;
  std::mutex mutex;
  std::condition_variable_any changed;
  std::size_t made = 1;
  std::size_t used = 0;
  const auto raise = [&](std::size_t& count) {
    std::unique_lock lock(mutex);
    ++count;
    lock.unlock();
    changed.notify_one();
  };
  const auto await = [&](const std::stop_token& stop, const auto& condition) {
    std::unique_lock lock(mutex);
    return changed.wait(lock, stop, condition);
  };

  const auto make_the_rest = [&](const std::stop_token& stop) {
    for (bool has_more = true; has_more && await(stop, [&] { return made < used + kPlaces; });) {
      Place& place = places.at(made % kPlaces);
      try {
        has_more = place.has_more = make(place.piece);
      } catch (...) {
        place.fault = std::current_exception();
        has_more = false;
      }
      raise(made);
    }
  };
  places.front().has_more = make(places.front().piece);
  const std::jthread maker = places.front().has_more ? std::jthread(make_the_rest) : std::jthread();
  for (bool has_more = true; has_more; raise(used)) {
    await({}, [&] { return used < made; });
    const Place& place = places.at(used % kPlaces);
    if (place.fault) {
      std::rethrow_exception(place.fault);
    }
    use(place.piece);
    has_more = place.has_more;
  }
}

}  // namespace echelon
