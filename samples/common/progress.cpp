#include "common/progress.hpp"

#include "common/console.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::samples {
namespace {

constexpr std::chrono::milliseconds redraw_period{100};

}  // namespace

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), terminal_(enable_escape_codes(stderr)),
      next_draw_(std::chrono::steady_clock::now() + redraw_period) {}

void Progress::step(std::string_view item) {
    ++begun_;
    if (!terminal_ || std::chrono::steady_clock::now() < next_draw_) return;
    next_draw_ = std::chrono::steady_clock::now() + redraw_period;
    // The line must fit in 80 columns, or it could not be erased.
    constexpr std::size_t bar_width = 20, room = 30;
    const std::size_t filled = bar_width * begun_ / std::max(total_, begun_);
    const std::string name = printable(item.substr(item.find_last_of("/\\") + 1));
    fmt::print(stderr, "\r\x1b[K{} [{:#<{}}{:{}}] {}/{} {:.{}}", label_, "", filled, "", bar_width - filled, begun_,
               total_, name, room);
    shown_ = true;
}

void Progress::clear() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
}

}  // namespace mdlrt::samples
