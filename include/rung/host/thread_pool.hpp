// Workers on all cores.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "rung/train/workers.hpp"

namespace rung::host {

class ThreadPool final : public Workers {
 public:
  // 0 takes one thread for each core. The caller's own counts as one.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool();

  // If a job throws, no further one is started, and the lowest job's exception is thrown here.
  void run(int count, Job job, void* context) override;

  // Runs produce(i) on any thread, and consume(i, its result) for one i after another, in order.
  template <class Produce, class Consume>
  void in_order(int count, Produce produce, Consume consume) {
    std::mutex mutex;
    std::map<int, decltype(produce(0))> waiting;
    int next = 0;
    each(count, [&](int index) {
      auto result = produce(index);
      const std::lock_guard lock(mutex);
      waiting.emplace(index, std::move(result));
      for (; waiting.count(next) > 0; ++next) consume(next, waiting.extract(next).mapped());
    });
  }

 private:
  void serve();
  void take_jobs();
  void stop();

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Job job_ = nullptr;
  void* context_ = nullptr;
  int count_ = 0;
  int next_ = 0;
  std::atomic<int> running_{0};
  std::atomic<unsigned> batches_{0};
  bool stopping_ = false;
  std::exception_ptr failure_;
  int failed_job_ = 0;
};

}  // namespace rung::host
