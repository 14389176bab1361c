#include "common/progress.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace mdlrt::samples {
namespace {

constexpr std::chrono::milliseconds redraw_period{100};

}  // namespace

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), terminal_(isatty(fileno(stderr)) != 0),
      next_draw_(std::chrono::steady_clock::now() + redraw_period) {}

void Progress::step(std::string_view item) {
    ++begun_;
    if (!terminal_ || std::chrono::steady_clock::now() < next_draw_) return;
    next_draw_ = std::chrono::steady_clock::now() + redraw_period;
    constexpr std::size_t room = 48;
    const std::string_view tail = item.substr(item.size() - std::min(item.size(), room));
    fmt::print(stderr, "\r\x1b[K{} {}/{} {}", label_, begun_, total_, printable(tail));
    shown_ = true;
}

void Progress::clear() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
}

}  // namespace mdlrt::samples
