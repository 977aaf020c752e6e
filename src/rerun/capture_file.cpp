#include "rerun/capture_file.h"

#include <fmt/format.h>
#include <zstd.h>

#include <fstream>
#include <numeric>
#include <set>
#include <unordered_map>

#include "rerun/launch_json.h"  // to_json
#include "spool/codec.h"        // encode

namespace warpscope::rerun {
namespace {

constexpr std::uint64_t kBlockBytes = 256 * 1024;
constexpr std::uint64_t kLargestHeadBytes = 256 * kMiB;

// What is wrong with a file, as the end of a sentence.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void require(bool is_sound, const char* otherwise) {
  if (!is_sound) throw Damage(otherwise);
}

// A zstd frame with its checksum, after its length.
std::string framed(ZSTD_CCtx* context, std::string_view content) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t bytes = ZSTD_compress2(context, frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(bytes) != 0) throw Error(std::string("cannot compress: ") + ZSTD_getErrorName(bytes));
  return spool::encode(static_cast<std::uint32_t>(bytes)).append(frame, 0, bytes);
}

std::string read_bytes(std::istream& file, std::uint64_t bytes) {
  std::string content(bytes, '\0');
  require(static_cast<bool>(file.read(content.data(), std::ssize(content))), "it is cut short");
  return content;
}

std::string read_frame(std::istream& file, std::uint64_t most_bytes) {
  const auto length = spool::decode<std::uint32_t>(read_bytes(file, sizeof(std::uint32_t)));
  require(length <= ZSTD_compressBound(most_bytes), "a block is too large");
  const std::string frame = read_bytes(file, length);
  const std::uint64_t bytes = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(bytes <= most_bytes, "a block cannot be read");
  std::string content(bytes, '\0');
  require(ZSTD_decompress(content.data(), bytes, frame.data(), frame.size()) == bytes,
          "a block does not match its checksum");
  return content;
}

std::vector<Stored> contents_of(const SavedLaunch& launch) {
  std::vector<Stored> contents;
  for (const auto& [number, cubin] : launch.cubins) contents.push_back(cubin);
  for (const Job* job : {&launch.before, &launch.after}) {
    for (const Job::Memory& each : job->memory) {
      if (!each.every_byte) contents.push_back(each.content);
    }
    for (const Job::Variable& each : job->variables) contents.push_back(each.content);
  }
  return contents;
}

void check_kernel(const JobKernel& kernel, const SavedLaunch& launch) {
  require(launch.cubins.contains(kernel.module), "a kernel has no cubin");
  require(std::ranges::all_of(kernel.argument_offsets,
                              [&](std::uint32_t offset) { return offset <= kernel.arguments.size(); }),
          "a kernel's arguments are inconsistent");
}

void check_references(const SavedLaunch& launch, std::uint64_t store_bytes, std::uint64_t most_bytes) {
  for (const Stored& content : contents_of(launch))
    require(content.offset <= store_bytes && content.bytes <= store_bytes - content.offset,
            "it refers to content that it lacks");
  const std::vector<Job::Step>& steps = launch.before.steps;
  require(launch.step < steps.size() && std::holds_alternative<JobKernel>(steps[launch.step].work),
          "it holds no launch");
  for (const Job::Step& step : steps) {
    if (const auto* kernel = std::get_if<JobKernel>(&step.work)) check_kernel(*kernel, launch);
  }
  for (const Job* job : {&launch.before, &launch.after}) {
    for (const Job::Variable& each : job->variables)
      require(launch.cubins.contains(each.module), "a variable has no cubin");
    for (const Job::Memory& each : job->memory)
      require(each.content.bytes <= most_bytes && each.address + each.content.bytes >= each.address,
              "an allocation is too large");
  }
}

// Blocks are numbered as they first occur, so one that is not new is already in the store.
Captured read_content(std::istream& file, std::uint64_t most_bytes) {
  const nlohmann::json head = nlohmann::json::parse(read_frame(file, kLargestHeadBytes));
  Captured captured{head.at("launch").get<SavedLaunch>()};
  std::vector<Stored> blocks;
  for (const std::uint64_t number : head.at("blocks").get<std::vector<std::uint64_t>>()) {
    require(number <= blocks.size(), "its blocks are out of order");
    if (captured.store.bytes() > most_bytes) throw Error("the capture's memory does not fit in this host's");
    if (number < blocks.size()) {
      captured.store.append(captured.store.read(blocks[number]));
      continue;
    }
    const std::string content = read_frame(file, kBlockBytes);
    blocks.push_back(captured.store.append({reinterpret_cast<const std::uint8_t*>(content.data()), content.size()}));
  }
  check_references(captured.launch, captured.store.bytes(), most_bytes);
  return captured;
}

}  // namespace

// Blocks are cut from the start of each allocation, so that its two states, and like allocations, share theirs.
PackedCapture::PackedCapture(const Captured& captured) {
  std::set<std::uint64_t> ends = {captured.store.bytes()};
  for (const Stored& content : contents_of(captured.launch)) ends.insert(content.offset);
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  std::unordered_map<std::string_view, std::uint64_t> numbers;
  std::vector<std::uint64_t> order;
  for (std::uint64_t at = 0; at < captured.store.bytes();) {
    const Bytes content = captured.store.read({at, std::min(kBlockBytes, *ends.upper_bound(at) - at)});
    at += content.size();
    std::string block = framed(context.get(), {reinterpret_cast<const char*>(content.data()), content.size()});
    auto known = numbers.find(block);
    if (known == numbers.end()) known = numbers.emplace(blocks_.emplace_back(std::move(block)), numbers.size()).first;
    order.push_back(known->second);
  }
  const nlohmann::json head = {{"launch", captured.launch}, {"blocks", order}};
  head_ = std::string(kSignature) + spool::encode(kFormatVersion) +
          framed(context.get(), head.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::uint64_t PackedCapture::bytes() const {
  return std::accumulate(blocks_.begin(), blocks_.end(), head_.size(),
                         [](std::uint64_t sum, const std::string& block) { return sum + block.size(); });
}

std::filesystem::path PackedCapture::write(const std::filesystem::path& path, IfTaken if_taken) const {
  const auto fill = [this](const std::filesystem::path& draft) {
    std::ofstream file(draft, std::ios::binary);
    file << head_;
    for (const std::string& block : blocks_) file << block;
    if (!file.flush()) throw Error(system_reason());
  };
  return publish_file(path, if_taken, fill, Readers::kOwner);
}

Captured read_capture(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError(fmt::format("cannot read {}: {}", path.string(), system_reason()));
  std::string signature(kSignature.size(), '\0');
  if (!file.read(signature.data(), std::ssize(signature)) || signature != kSignature)
    throw UsageError(path.string() + " is not a capture. Make one with 'warpscope capture -o NAME PROGRAM'");
  const auto damaged = [&](std::string_view how) {
    return UsageError(fmt::format("{} is damaged: {}. Copy or capture it again", path.string(), how));
  };
  try {
    const auto version = spool::decode<std::uint32_t>(read_bytes(file, sizeof kFormatVersion));
    if (version > kFormatVersion) {
      throw UsageError(fmt::format("{} has format version {}, and this warpscope reads up to {}. Upgrade it",
                                   path.string(), version, kFormatVersion));
    }
    return read_content(file, most_bytes);
  } catch (const Damage& damage) {
    throw damaged(damage.what());
  } catch (const nlohmann::json::exception&) {
    throw damaged("its description cannot be read");
  }
}

}  // namespace warpscope::rerun
