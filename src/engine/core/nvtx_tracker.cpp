#include "engine/core/nvtx_tracker.h"

#include <unistd.h>

#include <algorithm>

#include "base/threads.h"
#include "sites/open_operators.h"

namespace warpscope {
namespace {

long this_thread() {
  static thread_local const long kId = static_cast<long>(thread_id());
  return kId;
}

}  // namespace

NvtxTracker& NvtxTracker::instance() {
  static auto* const kTracker = [] {
    // Another thread may hold the lock at a fork, and would not be there in the child to let go of it.
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] { instance().mutex_.unlock(); });
    return new NvtxTracker;
  }();
  return *kTracker;
}

void NvtxTracker::announce(std::unique_lock<std::mutex>& lock, const Open& open, bool opened) {
  if (!listener_) return;
  const Change change{open.token, opened, open.range};
  lock.unlock();
  listener_(change);
}

void NvtxTracker::listen(Listener listener) {
  std::vector<Change> already;
  {
    const std::lock_guard lock(mutex_);
    listener_ = std::move(listener);
    for (const auto& [token, range] : started_) already.push_back({token, true, range});
    for (const auto* stacks : {&pushed_, &labels_}) {
      for (const auto& [thread, stack] : *stacks) {
        for (const Open& open : stack) already.push_back({open.token, true, open.range});
      }
    }
  }
  if (!listener_) return;
  for (const Change& change : already) listener_(change);
}

int NvtxTracker::push(std::string domain, std::string name) {
  std::unique_lock lock(mutex_);
  std::vector<Open>& stack = pushed_[this_thread()];
  const auto depth = std::ranges::count_if(stack, [&](const Open& open) { return open.range.domain == domain; });
  stack.push_back({next_token_++, {std::move(domain), std::move(name), true}});
  announce(lock, stack.back(), true);
  return static_cast<int>(depth);
}

int NvtxTracker::pop(const std::string& domain) {
  std::unique_lock lock(mutex_);
  const auto entry = pushed_.find(this_thread());
  if (entry == pushed_.end()) return -1;
  std::vector<Open>& stack = entry->second;
  const auto in_domain = [&](const Open& open) { return open.range.domain == domain; };
  const auto top = std::find_if(stack.rbegin(), stack.rend(), in_domain);
  if (top == stack.rend()) return -1;
  const Open closed = std::move(*top);
  stack.erase(std::next(top).base());
  const auto depth = std::ranges::count_if(stack, in_domain);
  if (stack.empty()) pushed_.erase(entry);
  announce(lock, closed, false);
  return static_cast<int>(depth);
}

std::uint64_t NvtxTracker::start(std::string domain, std::string name) {
  std::unique_lock lock(mutex_);
  const Open open{next_token_++, {std::move(domain), std::move(name), false}};
  started_.emplace(open.token, open.range);
  announce(lock, open, true);
  return open.token;
}

void NvtxTracker::end(std::uint64_t token) {
  std::unique_lock lock(mutex_);
  if (auto node = started_.extract(token)) announce(lock, {token, std::move(node.mapped())}, false);
}

std::uint64_t NvtxTracker::open_label(std::string name) {
  std::unique_lock lock(mutex_);
  const Open open{next_token_++, {std::string(kLabelDomain), std::move(name), true}};
  labels_[this_thread()].push_back(open);
  announce(lock, open, true);
  return open.token;
}

void NvtxTracker::close_label(std::uint64_t token) {
  std::unique_lock lock(mutex_);
  for (auto entry = labels_.begin(); entry != labels_.end(); ++entry) {
    std::vector<Open>& stack = entry->second;
    const auto label = std::ranges::find(stack, token, &Open::token);
    if (label == stack.end()) continue;
    const Open closed = std::move(*label);
    stack.erase(label);
    if (stack.empty()) labels_.erase(entry);
    announce(lock, closed, false);
    return;
  }
}

// With no memory left, a label is lost and the program goes on.
constinit const LabelListener NvtxTracker::kLabelListener = {[](std::string_view name) noexcept -> std::uint64_t {
                                                               try {
                                                                 return instance().open_label(std::string(name));
                                                               } catch (const std::bad_alloc&) {
                                                                 return 0;
                                                               }
                                                             },
                                                             [](std::uint64_t token) noexcept {
                                                               try {
                                                                 instance().close_label(token);
                                                               } catch (const std::bad_alloc&) {
                                                                 return;
                                                               }
                                                             }};

NvtxStack NvtxTracker::covering() {
  const std::lock_guard lock(mutex_);
  NvtxStack stack;
  for (const auto& [token, range] : started_) stack.push_back(range);
  std::map<std::uint64_t, const NvtxRange*> in_order;
  const auto add = [&](const auto& stacks, auto entry) {
    if (entry == stacks.end()) return;
    for (const Open& open : entry->second) in_order.emplace(open.token, &open.range);
  };
  const auto latest_of_others = [](auto& stacks) {
    return std::ranges::max_element(
        stacks, {}, [](const auto& each) { return each.first == this_thread() ? 0 : each.second.back().token; });
  };
  add(pushed_, pushed_.contains(this_thread()) ? pushed_.find(this_thread()) : latest_of_others(pushed_));
  add(labels_, labels_.find(this_thread()));
  if (!labels_.empty() && is_in_backward_pass()) add(labels_, latest_of_others(labels_));
  for (const auto& [token, range] : in_order) stack.push_back(*range);
  return stack;
}

}  // namespace warpscope
