// The program links mimalloc, whose own operator new aborts when memory runs out. Ours throws, so
// that the user gets a message.

#include <new>

#include <mimalloc.h>

namespace {

// A large run reads its small objects at random too, and with ordinary pages it spends a fifth of
// its time on faults and on translating addresses. The heap must know before any library uses it.
void ask_for_huge_pages() {
  mi_option_set_default(mi_option_large_os_pages, 1);
}

[[gnu::used,
  gnu::section(".preinit_array")]] constexpr void (*kBeforeLibraries)() = ask_for_huge_pages;

}  // namespace

void* operator new(std::size_t bytes) {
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
void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  mi_free(block);
}
void operator delete[](void* block) noexcept {
  mi_free(block);
}
void operator delete[](void* block, std::size_t /*bytes*/) noexcept {
  mi_free(block);
}
