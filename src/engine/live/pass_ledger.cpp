#include "engine/live/pass_ledger.h"

#include <zstd.h>

#include <algorithm>

#include "spool/codec.h"

namespace warpscope {
namespace {

struct Line {
  PassLedger::Key key;
  PassLedger::Entry entry;
};

}  // namespace

PassLedger::PassLedger(std::filesystem::path stem) : stem_(std::move(stem)), log_(stem_.string() + ".ledger") {
  spool::FrameReader earlier(stem_.string() + ".ledger");
  earlier.read_new([&](std::string_view frame) {
    const auto line = spool::decode<Line>(frame);
    apply(line.key, line.entry);
  });
  earlier.cut_unfinished_frame();
}

PassLedger::Key PassLedger::next_key(KernelShape shape) {
  const std::uint64_t occurrence = occurrences_[shape]++;
  return {std::move(shape), occurrence};
}

const PassLedger::Entry* PassLedger::find(const Key& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

void PassLedger::apply(const Key& key, const Entry& entry) {
  Entry& kept = entries_[key];
  if (entry.counter_data != 0) ++users_[entry.counter_data];
  if (kept.counter_data != 0 && --users_[kept.counter_data] == 0) {
    users_.erase(kept.counter_data);
    std::filesystem::remove(path_of(kept.counter_data));
  }
  last_counter_data_ = std::max(last_counter_data_, entry.counter_data);
  kept = entry;
}

void PassLedger::put(const Key& key, const Entry& entry) {
  if (!log_.append(spool::encode(Line{key, entry}))) throw Error("cannot keep track of passes: " + system_reason());
  apply(key, entry);
}

std::filesystem::path PassLedger::path_of(std::uint64_t number) const {
  return stem_.string() + ".counters" + std::to_string(number);
}

// Counter data takes most of a megabyte for each launch, and is mostly zeros.
std::uint64_t PassLedger::store_counter_data(const Bytes& data) {
  std::string packed(ZSTD_compressBound(data.size()), '\0');
  const std::size_t bytes = ZSTD_compress(packed.data(), packed.size(), data.data(), data.size(), 1);
  if (ZSTD_isError(bytes) != 0) throw Error(std::string("cannot pack counter data: ") + ZSTD_getErrorName(bytes));
  write_file(path_of(++last_counter_data_), std::string_view(packed).substr(0, bytes));
  return last_counter_data_;
}

Bytes PassLedger::load_counter_data(std::uint64_t number) const {
  const std::string packed = read_file(path_of(number));
  Bytes data(std::min<std::uint64_t>(ZSTD_getFrameContentSize(packed.data(), packed.size()), kGiB));
  if (ZSTD_decompress(data.data(), data.size(), packed.data(), packed.size()) != data.size()) {
    throw Error("the counter data of an earlier pass is damaged");
  }
  return data;
}

}  // namespace warpscope
