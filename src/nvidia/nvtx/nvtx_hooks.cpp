// The functions that NVTX calls in place of its own empty ones.
#define NVTX_NO_IMPL

#include "nvidia/nvtx/nvtx_hooks.h"

#include <nvtx3/nvToolsExt.h>

#include <boost/locale/encoding_utf.hpp>
#include <set>

#include "engine/core/nvtx_tracker.h"

namespace warpscope::nvidia {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }
std::string text_of(const wchar_t* text) { return text != nullptr ? boost::locale::conv::utf_to_utf<char>(text) : ""; }

// The handle of a domain or of a registered string points to its text, which lives for good.
template <class NvtxHandle>
NvtxHandle handle_for(std::string text) {
  static auto& mutex = *new std::mutex;
  static auto& texts = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return reinterpret_cast<NvtxHandle>(const_cast<char*>(texts.insert(std::move(text)).first->c_str()));
}

std::string text_of(nvtxDomainHandle_t domain) { return text_of(reinterpret_cast<const char*>(domain)); }

std::string text_of(const nvtxEventAttributes_t* event) {
  if (event == nullptr) return "";
  if (event->messageType == NVTX_MESSAGE_TYPE_UNICODE) return text_of(event->message.unicode);
  const bool narrow =
      event->messageType == NVTX_MESSAGE_TYPE_ASCII || event->messageType == NVTX_MESSAGE_TYPE_REGISTERED;
  return narrow ? text_of(event->message.ascii) : "";
}

template <class Body>
auto with_tracker(Body body) noexcept {
  try {
    return body(NvtxTracker::instance());
  } catch (const std::exception&) {
    return decltype(body(NvtxTracker::instance()))();
  }
}

template <class Name>
int push_in(nvtxDomainHandle_t domain, Name name) noexcept {
  return with_tracker([&](NvtxTracker& tracker) { return tracker.push(text_of(domain), text_of(name)); });
}
template <class Name>
nvtxRangeId_t start_in(nvtxDomainHandle_t domain, Name name) noexcept {
  return with_tracker([&](NvtxTracker& tracker) { return tracker.start(text_of(domain), text_of(name)); });
}
int pop_in(nvtxDomainHandle_t domain) noexcept {
  return with_tracker([&](NvtxTracker& tracker) { return tracker.pop(text_of(domain)); });
}
void end_in(nvtxDomainHandle_t /*domain*/, nvtxRangeId_t range) noexcept {
  with_tracker([&](NvtxTracker& tracker) { tracker.end(range); });
}
template <class Name>
nvtxDomainHandle_t create_domain(Name name) noexcept {
  return with_tracker([&](NvtxTracker&) { return handle_for<nvtxDomainHandle_t>(text_of(name)); });
}
template <class Name>
nvtxStringHandle_t register_string(nvtxDomainHandle_t /*domain*/, Name name) noexcept {
  return with_tracker([&](NvtxTracker&) { return handle_for<nvtxStringHandle_t>(text_of(name)); });
}

template <auto kFunction, class... Arguments>
auto in_default_domain(Arguments... arguments) noexcept {
  return kFunction(nullptr, arguments...);
}

class Table {
 public:
  Table(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    if (callbacks.GetModuleFunctionTable(module, &slots_, &size_) == 0) size_ = 0;
  }

  template <class Function>
  void set(unsigned id, Function* function) const {
    if (id < size_ && slots_[id] != nullptr) *slots_[id] = reinterpret_cast<NvtxFunctionPointer>(function);
  }

 private:
  NvtxFunctionTable slots_ = nullptr;
  unsigned size_ = 0;
};

}  // namespace

int attach_to_nvtx(const void* (*get_export_table)(std::uint32_t)) {
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(get_export_table(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr) return 0;
  using Attributes = const nvtxEventAttributes_t*;
  using Narrow = const char*;
  using Wide = const wchar_t*;

  const Table core(*callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_RangePushEx, &in_default_domain<push_in<Attributes>, Attributes>);
  core.set(NVTX_CBID_CORE_RangePushA, &in_default_domain<push_in<Narrow>, Narrow>);
  core.set(NVTX_CBID_CORE_RangePushW, &in_default_domain<push_in<Wide>, Wide>);
  core.set(NVTX_CBID_CORE_RangePop, &in_default_domain<pop_in>);
  core.set(NVTX_CBID_CORE_RangeStartEx, &in_default_domain<start_in<Attributes>, Attributes>);
  core.set(NVTX_CBID_CORE_RangeStartA, &in_default_domain<start_in<Narrow>, Narrow>);
  core.set(NVTX_CBID_CORE_RangeStartW, &in_default_domain<start_in<Wide>, Wide>);
  core.set(NVTX_CBID_CORE_RangeEnd, &in_default_domain<end_in, nvtxRangeId_t>);

  const Table domains(*callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, &push_in<Attributes>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, &pop_in);
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, &start_in<Attributes>);
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, &end_in);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, &create_domain<Narrow>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, &create_domain<Wide>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, &register_string<Narrow>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, &register_string<Wide>);
  return 1;
}

}  // namespace warpscope::nvidia
