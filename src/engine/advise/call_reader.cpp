#include "engine/advise/call_reader.h"

#include <atomic>

#include "base/hash.h"
#include "engine/core/pointer_guesses.h"
#include "model/names.h"

namespace warpscope {
namespace {
std::atomic<std::uint64_t> entries_made = 0;

StepCall::Kind kind_of_work(const Work& work) {
  using enum StepCall::Kind;
  const auto* copy = std::get_if<CopyWork>(&work);
  if (copy == nullptr) return std::holds_alternative<KernelWork>(work) ? kKernel : kFill;
  if (copy->to.on_host == copy->from.on_host) return kCopy;
  return copy->to.on_host ? kDownload : kUpload;
}

void read_kernel(const KernelWork& kernel, const MemoryMap& memory, CallLog::Entry& into) {
  constexpr std::size_t kMostPointers = 8;
  into.function = kernel.function;
  into.event.kernel = hash_of(kernel.function->name);
  into.kernel.shape = kernel.shape;
  into.kernel.variant = variant_of(kernel);
  if (kernel.captured_at != 0) into.call.site = kernel.captured_at;
  for_each_word(kernel.arguments, sizeof(Address), [&](Address word) {
    if (word < kLowestLikelyPointer || into.pointers.size() == kMostPointers || memory.find(word) == nullptr) return;
    into.pointers.push_back(word);
    into.event.arguments = mix_hash(into.event.arguments, word);
  });
}
}  // namespace

Placed place_of_call(const Submission& submission) {
  const CallSites::Found site = CallSites::instance().current(submission.site.nvtx);
  const Operation& first = submission.operations.front();
  std::uint64_t token = site.stack != 0 ? site.stack : mix_hash(0, first.work.index());
  if (site.stack == 0 && first.kernel() != nullptr) token = hash_of(first.kernel()->function->name);
  return {site, token, site.stack != 0};
}

std::vector<CallLog::Entry> entries_of(const Submission& submission, const Placed& placed, const MemoryMap& memory,
                                       std::uint64_t now_ns) {
  std::vector<CallLog::Entry> entries;
  for (const Operation& operation : submission.operations) {
    const bool is_first = entries.empty();
    CallLog::Entry& entry = entries.emplace_back();
    entry.call = {.kind = kind_of_work(operation.work), .site = placed.site.id, .host_start_ns = now_ns};
    // A graph's nodes are one call, and so one place.
    entry.event = {.token = placed.token,
                   .can_begin_step = is_first && submission.has_kernel(),
                   .has_stack = placed.has_stack,
                   .is_in_optimizer = placed.site.is_in_optimizer,
                   .is_backward = placed.site.is_backward};
    entry.number = ++entries_made;
    entry.correlation = submission.correlation;
    entry.timing = operation.timing;
    entry.device = submission.device->ordinal();
    if (!submission.is_graph()) entry.writers = CallSites::instance().note_work(entry.number);
    if (const KernelWork* kernel = operation.kernel()) {
      read_kernel(*kernel, memory, entry);
      entry.kernel.site = submission.site;
    } else if (const auto* copy = std::get_if<CopyWork>(&operation.work)) {
      entry.call.bytes = copy->bytes();
      const CopySide& host = copy->to.on_host ? copy->to : copy->from;
      entry.call.is_pageable = host.on_host && host.address != 0 && memory.find(host.address) == nullptr;
    }
  }
  return entries;
}

}  // namespace warpscope
