#include "cli/bench/machine.hpp"

#include "cli/bench/timing.hpp"

#include <glm/vec4.hpp>

#include <array>
#include <cstring>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#if __GLIBC_PREREQ(2, 33)
#define MDLRT_HAS_MALLINFO2
#endif
#endif

namespace mdlrt::cli::bench {
namespace {

#ifdef __GNUC__
using Row = float __attribute__((vector_size(16)));
#else
using Row = glm::vec4;
#endif

struct Product {
    Row left[3], right[3], result[3];
};

void multiply(std::span<Product> products) {
    for (Product& each : products) {
        const Row x = each.right[0], y = each.right[1], z = each.right[2], w{0.0F, 0.0F, 0.0F, 1.0F};
        const auto times_right = [&](Row row) { return row[0] * x + row[1] * y + row[2] * z + row * w; };
        each.result[0] = times_right(each.left[0]);
        each.result[1] = times_right(each.left[1]);
        each.result[2] = times_right(each.left[2]);
    }
}

void touch_lines(std::span<unsigned char> bytes) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < bytes.size(); at += cache_line)
        ++bytes[at];
}

/// Calls through a pointer that the compiler cannot see through, so that it cannot drop work that has no reader.
template <class Function, class... Arguments>
void call_unseen(Function* function, Arguments... arguments) {
    Function* volatile const unseen = function;
    unseen(arguments...);
}

}  // namespace

void copy_bytes(std::span<const std::byte> bytes, std::byte* into) {
    if (!bytes.empty()) call_unseen(std::memcpy, into, bytes.data(), bytes.size());
}

double time_product() {
    constexpr int count = 64, rounds = 200;
    std::array<Product, count> products{};
    double best = never;
    repeat(50, 1000, 20.0, [&] {
        keep_best(best, [&] {
            for (int round = 0; round < rounds; ++round)
                call_unseen(multiply, std::span<Product>{products});
        });
    });
    return best * ns_in_a_ms / (count * rounds);
}

void empty_caches() {
    constexpr std::size_t more_than_a_cache = 96 << 20;
    static std::vector<unsigned char> filler(more_than_a_cache);
    call_unseen(touch_lines, std::span{filler});
}

void keep_heap_pages() {
#ifdef __GLIBC__
    constexpr int largest_from_heap = 32 << 20, most_kept = 1 << 30;
    mallopt(M_MMAP_THRESHOLD, largest_from_heap);
    mallopt(M_TRIM_THRESHOLD, most_kept);
#endif
}

std::optional<std::size_t> heap_in_use() {
#ifdef MDLRT_HAS_MALLINFO2
    const struct mallinfo2 heap = mallinfo2();
    if (heap.uordblks != 0) return heap.uordblks + heap.hblkhd;  // It is 0 if another allocator has taken over.
#endif
    return std::nullopt;
}

}  // namespace mdlrt::cli::bench
