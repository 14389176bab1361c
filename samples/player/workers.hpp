// Threads that stay alive between frames, so that sharing out a job costs only a wake-up.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mdlrt::player {

class Workers {
public:
    using Job = std::function<void(std::size_t worker)>;

    /// The calling thread is one of the `count`, which is at least 1.
    explicit Workers(std::size_t count);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    [[nodiscard]] std::size_t count() const { return threads_.size() + 1; }
    /// Calls `job` once with the number of each worker, and waits for them all. Throws what one of them threw.
    void run(const Job& job);

private:
    void serve(std::size_t worker);
    void work(std::size_t worker);
    void stop();

    std::mutex mutex_;
    std::condition_variable started_, finished_;
    const Job* job_ = nullptr;
    std::size_t round_ = 0;  ///< Counts the jobs, so that a worker takes each once.
    std::size_t busy_ = 0;
    bool stopping_ = false;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

}  // namespace mdlrt::player
