#include "rung/host/thread_pool.hpp"

#include <utility>

namespace rung::host {
namespace {

// A model's fit hands out jobs of a tenth of a millisecond, and waking a thread takes about as
// long, so a thread looks for a while before it sleeps.
template <class Ready>
void spin_briefly(Ready ready) {
  for (int tries = 0; tries < 2000 && !ready(); ++tries) std::this_thread::yield();
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
  if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
  try {
    for (int i = 1; i < threads; ++i) threads_.emplace_back([this] { serve(); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    ++batches_;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::run(int count, Job job, void* context) {
  std::unique_lock lock(mutex_);
  job_ = job;
  context_ = context;
  count_ = count;
  next_ = 0;
  ++batches_;
  lock.unlock();
  changed_.notify_all();
  take_jobs();

  const auto done = [&] { return running_ == 0; };
  spin_briefly(done);
  lock.lock();
  changed_.wait(lock, done);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve() {
  for (unsigned seen = 0;;) {
    const auto news = [&] { return batches_ != seen; };
    spin_briefly(news);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, news);
    if (stopping_) return;
    seen = batches_;
    lock.unlock();
    take_jobs();
  }
}

void ThreadPool::take_jobs() {
  std::unique_lock lock(mutex_);
  while (next_ < count_) {
    const int index = next_++;
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      job_(context_, index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && (!failure_ || index < failed_job_)) {
      failure_ = std::exchange(failure, nullptr);
      failed_job_ = index;
      next_ = count_;
    }
    --running_;
  }
  changed_.notify_all();
}

}  // namespace rung::host
