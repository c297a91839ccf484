// The program links mimalloc, whose own operator new aborts when memory runs out. Ours throws, so
// that the user gets a message.

#include <array>
#include <mutex>
#include <new>

#include <mimalloc.h>

namespace {

// A large run reads its small objects at random too, and with ordinary pages it spends much of its
// time on faults and on translating addresses. For a small run, huge pages only cost memory.
void ask_for_huge_pages() {
  static std::once_flag once;
  std::call_once(once, [] { mi_option_set_default(mi_option_large_os_pages, 1); });
}

/// Small blocks that were just freed, and so are in the processor's cache. mimalloc uses up a
/// page's older ones first, and a log's jobs then spend much of their time waiting for memory.
struct RecentBlocks {
  std::size_t count = 0;
  std::array<void*, 63> blocks{};
};

constexpr std::size_t kWordBytes = sizeof(void*);
constexpr std::size_t kMostRecentWords = 64;

/// Null for a large size. mimalloc's own sizes are whole words.
RecentBlocks* recent_blocks(std::size_t bytes) {
  static thread_local constinit std::array<RecentBlocks, kMostRecentWords> by_words{};
  const std::size_t place = (bytes - 1) / kWordBytes;
  return place < by_words.size() ? &by_words.at(place) : nullptr;
}

}  // namespace

void* operator new(std::size_t bytes) {
  if (RecentBlocks* recent = recent_blocks(bytes); recent != nullptr && recent->count > 0) {
    return recent->blocks.at(--recent->count);
  }
  if (constexpr std::size_t kLargeBytes = std::size_t{32} << 20U; bytes >= kLargeBytes) {
    ask_for_huge_pages();
  }
  void* const block = mi_malloc(bytes);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* const block = mi_malloc_aligned(bytes, static_cast<std::size_t>(alignment));
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

void* operator new[](std::size_t bytes) {
  return operator new(bytes);
}

void operator delete(void* block) noexcept {
  mi_free(block);
}
void operator delete(void* block, std::size_t bytes) noexcept {
  RecentBlocks* recent = recent_blocks(bytes);
  if (block != nullptr && recent != nullptr && recent->count < recent->blocks.size()) {
    recent->blocks.at(recent->count++) = block;
  } else {
    mi_free(block);
  }
}
void operator delete[](void* block) noexcept {
  mi_free(block);
}
void operator delete[](void* block, std::size_t /*bytes*/) noexcept {
  mi_free(block);
}
