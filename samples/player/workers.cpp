#include "player/workers.hpp"

#include <cassert>
#include <utility>

namespace mdlrt::player {

Workers::Workers(std::size_t count) {
    assert(count >= 1);
    try {
        for (std::size_t worker = 1; worker < count; ++worker)
            threads_.emplace_back([this, worker] { serve(worker); });
    } catch (...) {
        stop();
        throw;
    }
}

Workers::~Workers() {
    stop();
}

void Workers::stop() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    started_.notify_all();
    for (std::thread& thread : threads_)
        thread.join();
}

void Workers::run(const Job& job) {
    {
        const std::lock_guard lock{mutex_};
        job_ = &job;
        busy_ = count();
        ++round_;
    }
    started_.notify_all();
    work(0);
    std::unique_lock lock{mutex_};
    finished_.wait(lock, [&] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve(std::size_t worker) {
    for (std::size_t done = 0;; ++done) {
        {
            std::unique_lock lock{mutex_};
            started_.wait(lock, [&] { return stopping_ || round_ != done; });
            if (stopping_) return;
        }
        work(worker);
    }
}

void Workers::work(std::size_t worker) {
    std::exception_ptr failure;
    try {
        (*job_)(worker);
    } catch (...) {
        failure = std::current_exception();
    }
    const std::lock_guard lock{mutex_};
    if (failure) failure_ = failure;
    if (--busy_ == 0) finished_.notify_one();
}

}  // namespace mdlrt::player
