// A bar on standard error that follows a long run, shown only on a terminal.
#pragma once

#include <chrono>
#include <string>

namespace mdlrt::samples {

class Progress {
public:
    Progress(std::string label, std::size_t total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    /// Adds to the total.
    void expect(std::size_t more) { total_ += more; }
    /// Counts one more item as begun.
    void step(std::string_view item);
    /// Makes way for other output; the next step draws the line again.
    void clear();

private:
    std::string label_;
    std::size_t total_;
    std::size_t begun_ = 0;
    bool terminal_;
    bool shown_ = false;
    std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace mdlrt::samples
