#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local std::size_t count = 0;
}

std::size_t mdlrt::test::allocation_count() noexcept {
    return count;
}

#ifdef MDLRT_COUNTS_THROWS
#include <dlfcn.h>

namespace {
thread_local std::size_t throws = 0;
}

std::size_t mdlrt::test::throw_count() noexcept {
    return throws;
}

extern "C" void* __cxa_allocate_exception(std::size_t size) noexcept {
    ++throws;
    return reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "__cxa_allocate_exception"))(size);
}
#endif

#ifdef MDLRT_SANITIZED
#include <sanitizer/allocator_interface.h>

// A sanitizer owns operator new, and reports to this hook instead.
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t) {
    ++count;
}
#else
void* operator new(std::size_t size) {
    ++count;
    if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
    throw std::bad_alloc{};
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
#endif
