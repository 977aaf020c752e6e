#include "rerun/triton_compiler.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/process.h"
#include "embedded/triton_script.h"

namespace warpscope::rerun {
namespace {

std::optional<std::int64_t> positive_number_in(std::string_view text) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() && number > 0 ? std::optional(number) : std::nullopt;
}

nlohmann::json request_for(const Swap& swap, const SavedLaunch& launch, const DeviceInfo& gpu) {
  nlohmann::json request = {
      {"file", absolute(swap.file).string()},
      {"kernel", swap.kernel},
      {"captured_kernel", launch.kernel().name},
      {"architecture", 10 * gpu.attribute("compute_capability_major") + gpu.attribute("compute_capability_minor")},
      {"include_paths", swap.include_paths},
      {"macros", swap.macros}};
  if (swap.most_registers) request["macros"].push_back(fmt::format("maxnreg={}", *swap.most_registers));
  for (const TritonArgument& argument : launch.triton_arguments) {
    nlohmann::json& entry = request["arguments"][argument.name] = {{"type", argument.type}};
    const nlohmann::json value =
        argument.is_text ? nlohmann::json(argument.value) : nlohmann::json::parse(argument.value, nullptr, false);
    if (!value.is_discarded()) entry["value"] = value;
  }
  return request;
}

}  // namespace

Bytes compile_triton(Swap& swap, const SavedLaunch& launch, const DeviceInfo& gpu,
                     const std::filesystem::path& scratch) {
  if (launch.triton_arguments.empty())
    throw UsageError(
        "--with: a .py file needs the capture of a launch that Triton 3.3 or later made outside a graph. Capture it "
        "again");
  if (swap.block || swap.shared_bytes || swap.uses_fast_math)
    throw UsageError("Triton chooses a kernel's block, shared memory and maths itself. Set num_warps or num_stages");
  const std::filesystem::path script = scratch / "compile_triton.py";
  const std::filesystem::path request = scratch / "triton-request.json";
  const std::filesystem::path result = scratch / "triton-result.json";
  write_file(script, embedded::triton_script().front().content);
  write_file(request, request_for(swap, launch, gpu).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  const std::optional<Ending> ending =
      Child({.command = {"python3", script, request, result}, .output_to_errors = true}).wait(kLongestCompilation);
  if (!ending || ending->status != 0) throw Error(swap.file.string() + " did not compile. Python says why above");

  const nlohmann::json shape = nlohmann::json::parse(read_file(result));
  swap.block = Dim3{shape.at("threads"), 1, 1};
  swap.shared_bytes = shape.at("shared_bytes").get<std::uint32_t>();
  const std::string image = read_file(result.string() + ".cubin");
  return {image.begin(), image.end()};
}

Configuration triton_constants_of(const SavedLaunch& launch) {
  Configuration constants;
  for (const TritonArgument& argument : launch.triton_arguments) {
    const std::optional<std::int64_t> number = positive_number_in(argument.value);
    if (argument.type == "constexpr" && !argument.is_text && number) constants.push_back({argument.name, *number});
  }
  return constants;
}

std::vector<Dim3> grids_for(const Dim3& captured, const Configuration& constants, std::span<const std::string> macros) {
  constexpr std::size_t kMostGrids = 12;
  std::vector<Dim3> grids = {captured};
  for (const std::string& macro : macros) {
    const std::size_t equals = macro.find('=');
    const auto before = std::ranges::find(constants, macro.substr(0, equals), &Constant::name);
    const std::optional<std::int64_t> after = positive_number_in(std::string_view(macro).substr(equals + 1));
    if (before == constants.end() || !after || *after == before->value) continue;
    // A constant is the work of one block along one axis, or has nothing to do with the grid.
    std::vector<Dim3> more;
    const auto add = [&](const Dim3& grid) {
      if (std::ranges::count(more, grid) == 0 && more.size() < kMostGrids) more.push_back(grid);
    };
    for (const Dim3& grid : grids) {
      for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
        if (axis != &Dim3::x && captured.*axis == 1) continue;
        Dim3 scaled = grid;
        const std::uint64_t work = std::uint64_t{grid.*axis} * static_cast<std::uint64_t>(before->value);
        scaled.*axis = static_cast<std::uint32_t>(
            std::min<std::uint64_t>(divide_up(work, static_cast<std::uint64_t>(*after)), INT32_MAX));
        add(scaled);
      }
      add(grid);
    }
    grids = std::move(more);
  }
  // Too many blocks can give the right outputs too, where the kernel masks what lies beyond its data.
  std::ranges::stable_sort(grids, {}, &Dim3::volume);
  return grids;
}

}  // namespace warpscope::rerun
