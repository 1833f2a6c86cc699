#include "oneflow/core/device/fault_record.h"

#include <pthread.h>

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"

namespace oneflow {
namespace {

// The mutex is reset after a fork, since the thread that held it does not exist in the child.
std::mutex mutex;
[[maybe_unused]] const int fork_handler =
    pthread_atfork(nullptr, nullptr, [] { new (&mutex) std::mutex; });

// A StackFrame's strings need static lifetime. The set is bounded by the number of kernel checks.
const char* Intern(const char* text) {
  static auto& texts = *new std::set<std::string, std::less<>>;
  const std::lock_guard lock(mutex);
  return texts.emplace(text).first->c_str();
}

// If the format does not match its values, it is shown verbatim, followed by the values.
std::string FormatValues(const FaultRecord& record) {
  std::vector<absl::FormatArg> arguments;
  std::string plain = record.format;
  double floats[FaultRecord::kMaxValues];
  int64_t integers[FaultRecord::kMaxValues];
  const auto add = [&](const auto& value) {
    arguments.emplace_back(value);
    absl::StrAppend(&plain, " ", detail::ToText(value));
  };
  for (int i = 0; i < record.value_count; ++i) {
    const FaultValue& value = record.values[i];
    switch (value.kind) {
      case FaultValue::kSigned: add(integers[i] = static_cast<int64_t>(value.bits)); break;
      case FaultValue::kUnsigned: add(value.bits); break;
      case FaultValue::kFloat: add(floats[i] = std::bit_cast<double>(value.bits)); break;
    }
  }
  std::string text;
  return absl::FormatUntyped(&text, absl::UntypedFormatSpec(record.format), arguments) ? text
                                                                                       : plain;
}

}  // namespace

Error ToError(const FaultRecord& record) {
  Error error = Error(record.kind)
                    .At({Intern(record.file), record.line, Intern(record.function),
                         Intern(record.condition)});
  const std::string values = FormatValues(record);
  if (record.kind != ErrorKind::kKernelAssertion) return std::move(error) << values;
  return std::move(error) << "[ASSERT] " << record.file << ":" << record.line << ": "
                          << record.function << ": Assertion '" << record.condition << "' failed. "
                          << values << (values.empty() ? "" : " ") << "(block "
                          << record.place.block << ", thread " << record.place.thread << ")";
}

}  // namespace oneflow
