#pragma once

// Why a launch has no counters, as reports show it.
namespace warpscope::reason {

constexpr const char* kProgramEnded = "the program ended before this launch was replayed";
constexpr const char* kBusy =
    "the GPU did not go idle, so a kernel may be waiting for the host or for a later launch; "
    "--replay-mode app-range measures such work";
constexpr const char* kCapturing = "another stream was being captured into a graph, which a replay would break";
constexpr const char* kCollective =
    "it communicates with other GPUs, which would not replay with it; --replay-mode step measures it";
constexpr const char* kSharedMemory =
    "it uses memory shared with another process or GPU, which would not replay with it; "
    "--replay-mode step measures it";
constexpr const char* kSystemMemory =
    "it is given ordinary host memory, which this GPU can write and which cannot be restored; "
    "--replay-mode application measures it";
constexpr const char* kWaitsForPeer =
    "it waits for, or is awaited by, work on another stream; --replay-mode range or app-range measures them together";
constexpr const char* kWaitsForHost =
    "it uses host memory and did not finish while the host was held, so it may wait for the host; "
    "--replay-mode app-range measures it";
constexpr const char* kHostMemoryInRange =
    "its range or graph uses pinned or managed memory, which the host may change within it; --replay-mode app-range "
    "measures it";
constexpr const char* kDeviceHeap =
    "the device heap is in use and cannot be restored; --replay-mode application measures it";
constexpr const char* kUpload =
    "its graph uploads more than can be recorded, or pointers to host memory; --replay-mode app-range measures it";
constexpr const char* kHostChanged = "the host had to be let into pinned or managed memory during the launch";

}  // namespace warpscope::reason
