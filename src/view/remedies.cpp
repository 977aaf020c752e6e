#include "view/remedies.h"

#include <fmt/format.h>

#include "view/quantity.h"
#include "view/stall_words.h"

namespace warpscope::view {
namespace {

struct ByAuthor {
  std::string_view cuda;
  std::string_view triton;
  std::string_view caller;

  [[nodiscard]] std::string operator()(Author author) const {
    if (author == Author::kCuda) return std::string(cuda);
    return std::string(author == Author::kTriton ? triton : caller);
  }
};

std::string remedy(const SmallGrid& /*facts*/, Author author) {
  return ByAuthor{
      "Give the launch more work by batching or fusing it with its neighbours, or split the work over more blocks.",
      "Give the launch more work, or more programs: use smaller block sizes, or split its longest loop over the grid.",
      "Give the call more work: use a larger batch, or join similar calls into one."}(author);
}

std::string remedy(const TinyBlocks& /*facts*/, Author author) {
  return ByAuthor{"Launch an eighth as many or fewer, each with more threads or with a loop over more elements.",
                  "Launch an eighth as many programs or fewer, each with several rows or a larger block size. Changing "
                  "num_warps does not help."}(author);
}

std::string remedy(const SerialTail& /*facts*/, Author /*author*/) {
  return "Move that part into a second kernel, and spread it over many blocks. More blocks in this kernel would not "
         "help.";
}

std::string remedy(const ManyAtomics& facts, Author author) {
  std::string text = ByAuthor{
      "Give each thread many of the values that go to one address. Add them up in a register, and do one atomic for "
      "the total.",
      "Give each program many rows. Add them up in a tensor, and call tl.atomic_add once for the total."}(author);
  if (facts.has_fences && author == Author::kTriton)
    text += " If no program of this launch reads the result, sem=\"relaxed\" also saves a fence.";
  return text;
}

std::string remedy(const MaskedLanes& /*facts*/, Author /*author*/) {
  return "Choose the block size from the data's, as with triton.next_power_of_2(n), or loop over smaller blocks.";
}

std::string remedy(const SumInMemory& /*facts*/, Author /*author*/) {
  return "Keep the value in a local variable, and store it once after the loop. The compiler cannot, since the address "
         "might be one that the loop reads.";
}

std::string remedy(const TailWave& facts, Author author) {
  if (author == Author::kTriton)
    return fmt::format("Choose block sizes that make the grid a multiple of {} programs, or just under one.",
                       facts.wave_blocks);
  return fmt::format(
      "Make the grid a multiple of {} blocks with a grid-stride loop, or use smaller blocks so that there are more "
      "waves.",
      facts.wave_blocks);
}

std::string remedy(const LowTheoreticalOccupancy& facts, Author author) {
  using enum Occupancy::Limiter;
  const LaunchShape& shape = facts.shape;
  const std::string shared = say_amount(shape.static_shared_bytes + shape.dynamic_shared_bytes, "B");
  const Occupancy::Limiter limiter = facts.occupancy.limiter();
  if (facts.blocks_if_eased == facts.occupancy.blocks)
    return fmt::format(
        "Its {} registers for each thread and its {} of shared memory are both at their limit, so easing one alone "
        "gains nothing.",
        shape.registers, shared);
  if (author == Author::kTriton) {
    if (limiter == kRegisters)
      return fmt::format("Each thread takes {} registers: raise num_warps, or use smaller block sizes.",
                         shape.registers);
    return limiter == kSharedMemory
               ? fmt::format("Each program takes {} of shared memory: lower num_stages or the block sizes.", shared)
               : "Raise num_warps to 4 or 8.";
  }
  if (limiter == kRegisters)
    return fmt::format(
        "Each thread takes {} registers: keep fewer values live, or cap them with __launch_bounds__ if that spills "
        "none.",
        shape.registers);
  if (limiter == kSharedMemory)
    return fmt::format("Each block takes {} of shared memory: ask for less, or put more threads in a block.", shared);
  if (limiter == kBarriers)
    return fmt::format("Each block takes {} named barriers: use lower barrier numbers, or put more threads in a block.",
                       shape.barriers);
  return fmt::format("A block has {} threads: use 128 or 256.", shape.block.volume());
}

std::string remedy(const LowAchievedOccupancy& facts, Author author) {
  if (facts.occupancy.waves < 1) return "The grid has too few blocks to fill the SMs.";
  return "Blocks end faster than new ones start, or their warps end at different times. " +
         ByAuthor{"Give each thread more work, and each warp of a block the same.", "Use larger block sizes."}(author);
}

std::string remedy(const Imbalance& facts, Author author) {
  if (facts.is_persistent)
    return fmt::format(
        "All blocks run at once, so their tiles decide this. Deal out tiles of equal cost, in a number that is a "
        "multiple of the {:.0f} SMs, or take them from a shared counter. Or split the last ones along K.",
        facts.sms);
  return ByAuthor{"Give blocks equal work, or cut the work into more and smaller blocks.",
                  "Give programs equal work, start the longest first, or use smaller block sizes."}(author);
}

std::string remedy(const PartialWarps& /*facts*/, Author /*author*/) { return "Use a multiple of 32."; }

std::string remedy(const ExposedBarrier& /*facts*/, Author author) {
  return ByAuthor{"Use smaller blocks, so that four or more share an SM.",
                  "Lower num_warps or the block sizes, so that four or more programs share an SM."}(author);
}

constexpr ByAuthor kCoalesce = {
    "Make neighbouring threads touch neighbouring addresses: let threadIdx.x run along the contiguous dimension, or "
    "stage a tile in shared memory.",
    "The tensor's stride along the block is not 1. Make the input contiguous in that dimension, or take a 2D block "
    "that covers 32 bytes or more along the dimension whose stride is 1.",
    "An input is read against its layout, as a transposed, permuted or sliced view is, or by scattered indices. Make "
    "it in the layout that this operator runs along, or sort the indices."};
std::string remedy(const UncoalescedAccess& /*facts*/, Author author) { return kCoalesce(author); }
std::string remedy(const UncoalescedKernel& /*facts*/, Author author) { return kCoalesce(author); }

std::string remedy(const BankConflicts& facts, Author /*author*/) {
  constexpr double kWaysOfAColumn = 8;
  if (!facts.culprit)
    return "If they come from loads or stores, pad the rows of the shared array or swizzle the index. Atomics at "
           "addresses that the data decides have them too, and no padding helps those.";
  // Fewer ways are what a padded array still has, or what threads with several neighbouring elements each get.
  if (facts.ways < kWaysOfAColumn)
    return "Let neighbouring threads take neighbouring elements, or swizzle the index, so that a warp's addresses fall "
           "in different banks.";
  return "Give the rows of the shared array a length that is no multiple of 128 bytes, by padding them, or swizzle the "
         "index, so that a warp's addresses fall in different banks.";
}

std::string remedy(const LocalMemory& facts, Author author) {
  if (author == Author::kTriton)
    return "Raise num_warps, or use smaller block sizes, so that each thread holds fewer values.";
  constexpr std::string_view kForSpills =
      "keep fewer values live, or allow more registers by easing __launch_bounds__ or -maxrregcount.";
  constexpr std::string_view kForArrays =
      "unroll its loops so that the indices are constants, or move it to shared memory.";
  if (facts.cause == LocalMemory::Cause::kSpills) return fmt::format("To stop that, {}", kForSpills);
  if (facts.cause == LocalMemory::Cause::kIndexedArray) return fmt::format("To stop that, {}", kForArrays);
  return fmt::format("If an array is indexed at run time, {} If ptxas -v reports spills, {}", kForArrays, kForSpills);
}

constexpr ByAuthor kCombine = {
    "Combine values within the warp or block first and issue one atomic for the group, or spread the counters over "
    "more addresses.",
    "Reduce within the block first, with tl.sum or tl.histogram, and issue one atomic for it.",
    "Many elements go to the same few places. Sort the indices and reduce by segments, or reduce without scattering."};
std::string remedy(const HotAtomicSlice& /*facts*/, Author author) { return kCombine(author); }
std::string remedy(const SerialisedAtomic& /*facts*/, Author author) { return kCombine(author); }

std::string remedy(const HostMemory& /*facts*/, Author /*author*/) {
  return "Wider loads cannot help. Keep the data in GPU memory, or copy it there ahead of its use, beside other work.";
}

std::string remedy(const CacheRereads& /*facts*/, Author author) {
  return ByAuthor{
      "Tile the loop: let each block load a tile into shared memory once and reuse it from there.",
      "Use larger block sizes, so that a program uses what it loads for more outputs. For a product, use tl.dot."}(
      author);
}

std::string remedy(const SharedRereads& facts, Author /*author*/) {
  const double side = std::min(8.0, std::exp2(std::round(std::log2(4 * std::max(facts.uses_per_value, 0.5)))));
  return fmt::format(
      "Block in registers: let each thread compute {0:.0f} x {0:.0f} outputs, so that a value that it loads is used "
      "{0:.0f} times. The gain ends at 8 x 8.",
      side);
}

std::string remedy(const SmallTiles& facts, Author author) {
  constexpr double kLargestSquare = 140;
  const double side = std::exp2(std::round(std::log2(facts.better_side)));
  const std::string tile = facts.better_side > kLargestSquare ? "128 x 256" : fmt::format("{0:.0f} x {0:.0f}", side);
  if (author == Author::kTriton)
    return fmt::format("Raise the block sizes of tl.dot's result to about {}, with num_warps={}.{}", tile,
                       facts.better_side > kLargestSquare ? "8" : "4 or 8",
                       facts.forgoes_wgmma ? " With under 64 rows or 4 warps, Triton cannot use wgmma." : "");
  return fmt::format("Let each block compute about {} outputs, and each warp a larger part of them.{}", tile,
                     facts.forgoes_wgmma ? " On this GPU, only wgmma reaches the peak." : "");
}

std::string remedy(const ShallowPipeline& facts, Author author) {
  constexpr std::int64_t kUsualStages = 3;
  if (author == Author::kTriton)
    return fmt::format(
        "Set num_stages={}, so that later tiles load during this one's work. If shared memory runs out, halve the "
        "block size along the loop.",
        facts.stages ? std::max(kUsualStages, *facts.stages + 1) : kUsualStages + 1);
  if (facts.has_producers)
    return "Give the ring of buffers more stages, and release each as soon as its last wgmma is done.";
  if (facts.has_tma)
    return "Keep a ring of three or more buffers, which a producer warp fills while the other warps multiply.";
  if (facts.is_asynchronous)
    return "Add a stage, so that two or more tiles are in flight, and wait only for the oldest.";
  return "Double-buffer: start loading the next tile, into registers or with cp.async, before working on this one.";
}

std::string remedy(const CostlyBarrier& /*facts*/, Author /*author*/) {
  return "Let one thread of each warpgroup arrive, and initialise the barrier with that count.";
}

std::string remedy(const NarrowLoads& facts, Author author) {
  return ByAuthor{"Let each thread take several neighbouring elements in one load of 16 bytes, such as a float4.",
                  "Use a larger block size or fewer warps, so that each thread takes 16 bytes. That also needs sizes "
                  "and strides that are multiples of 16, or tl.multiple_of."}(author) +
         (facts.includes_shared && author == Author::kCuda
              ? " Lay the tiles out in shared memory so that they are read 16 bytes at a time too."
              : "");
}

std::string remedy(const Divergence& /*facts*/, Author /*author*/) {
  return "Make the threads of a warp take the same path: branch on the warp's index and not the thread's, or sort the "
         "work by kind first.";
}

constexpr ByAuthor kKeepFloats = {"Write literals with an f (0.5f), and call the float functions (sqrtf, expf).",
                                  "Cast the values and the scalar arguments to tl.float32."};
std::string remedy(const DoubleRoundTrips& /*facts*/, Author author) { return kKeepFloats(author); }
std::string remedy(const DoubleRoundTripsByPipes& /*facts*/, Author author) { return kKeepFloats(author); }
std::string remedy(const SlowDoubles& /*facts*/, Author author) {
  return "Use floats wherever they will do. " + kKeepFloats(author);
}

std::string remedy(const IntegerDivision& /*facts*/, Author author) {
  return ByAuthor{
      "Make the divisor a constant or a template parameter, use a shift or a mask for a power of two, or avoid the "
      "division with a comparison or a 2D grid.",
      "Make the divisor a tl.constexpr, or use a 2D grid or block in place of // and %."}(author);
}

std::string remedy(const Conversions& /*facts*/, Author /*author*/) {
  return "Keep values in one type through the loop.";
}

std::string remedy(const TensorCoresUnused& facts, Author author) {
  if (author == Author::kTriton)
    return "If this is a matrix product, use tl.dot, on 16-bit inputs or with input_precision=\"tf32\".";
  return std::string("If this is a matrix product, call cuBLAS or CUTLASS, or use mma instructions. ") +
         (facts.has_16_bit_inputs
              ? "Its inputs have 16 bits already, so no precision is lost."
              : "TF32, BF16 and FP16 inputs run several times faster there, with 10 bits of mantissa or fewer.");
}

std::string remedy(const MisalignedMatmul& facts, Author /*author*/) {
  constexpr std::uint64_t kTileStep = 64;
  constexpr std::uint64_t kLeastStep = 8;
  constexpr std::int64_t kLargeSize = 1024;
  if (facts.odd_sizes.empty())
    return "Pad its sizes and strides with zeros to multiples of 8, and slice off the extra outputs.";
  const std::int64_t size = std::ranges::max(facts.odd_sizes);
  return fmt::format(
      "Pad it to {} with zeros where the layer or tensor is made. Slice off the extra outputs, or mask them, before a "
      "softmax, a loss or sampling.",
      round_up(static_cast<std::uint64_t>(size), size >= kLargeSize ? kTileStep : kLeastStep));
}

std::string remedy(const Fp32Matmul& facts, Author /*author*/) {
  const std::string_view for_products = remedy_in(facts.framework, &Remedies::allow_tf32_in_products);
  const std::string_view for_convolutions = remedy_in(facts.framework, &Remedies::allow_tf32_in_convolutions);
  const bool needs_both = facts.has_products && facts.has_convolutions && for_products != for_convolutions;
  return fmt::format("If 10 bits of mantissa in the inputs will do, {}{}{}",
                     facts.has_products ? for_products : for_convolutions, needs_both ? " Also " : "",
                     needs_both ? for_convolutions : "");
}

std::string remedy(const LayoutConversion& facts, Author /*author*/) {
  return std::string(remedy_in(facts.framework, &Remedies::keep_channels_last));
}

std::string remedy(const AttentionBackend& facts, Author /*author*/) {
  return std::string(remedy_in(facts.framework, &Remedies::use_newer_attention));
}

std::string remedy(const DebugBuild& /*facts*/, Author /*author*/) { return "Compile with -O3 -lineinfo instead."; }

std::string remedy(const AtRoof& facts, Author /*author*/) {
  return is_memory(facts.work.unit)
             ? "Only moving fewer bytes would help much: fuse it with its neighbours, or use a narrower type."
             : "Only doing less would help much: a cheaper algorithm, or a narrower type.";
}

std::string remedy(const ShortKernel& /*facts*/, Author /*author*/) {
  return "Tuning it gains little. If it runs often, fuse it with its neighbours, or give each launch more work.";
}

constexpr std::string_view kForCallers =
    "Its code is not yours, so only the call's sizes, types and layouts can change that.";

std::string remedy(const BusyUnit& facts, Author author) {
  const std::string_view own =
      facts.could_be_waste ? "These counters cannot show whether all of that work is needed." : "";
  return ByAuthor{own, own, kForCallers}(author);
}

std::string remedy(const LatencyBound& facts, Author author) {
  // Triton's stages pipeline the loads of a product, and do nothing for other kernels.
  if (author == Author::kTriton && !facts.uses_tensor_cores)
    return "Try other values of num_warps and the block sizes, as triton.autotune does.";
  return ByAuthor{"Keep more work in flight: more warps, or more independent loads and arithmetic in each thread.",
                  "Try other values of num_warps, num_stages and the block sizes, as triton.autotune does.",
                  kForCallers}(author);
}

std::string remedy(const NoneSeenBusy& /*facts*/, Author /*author*/) {
  return "Measure it with --set basic, which counts every unit.";
}

std::string remedy(const DominantStall& facts, Author author) {
  return ByAuthor{meaning_of(facts.reason).remedy}(author);
}
std::string remedy(const ClockFell& /*facts*/, Author /*author*/) { return ""; }
std::string remedy(const PassesDisagree& /*facts*/, Author /*author*/) { return ""; }
std::string remedy(const NoValue& /*facts*/, Author /*author*/) { return ""; }

}  // namespace

std::string remedy_for(const Facts& facts, Author author) {
  return std::visit([&](const auto& kind) { return remedy(kind, author); }, facts);
}

}  // namespace warpscope::view
