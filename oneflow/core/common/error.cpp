#include "oneflow/core/common/error.h"

#include <charconv>
#include <iterator>

#include "absl/algorithm/container.h"

namespace oneflow {

struct Error::Record {
  ErrorKind kind = ErrorKind::kRuntime;
  std::string message;
  std::string failed_check;  // Used as the message if none was streamed in.
  std::vector<StackFrame> frames;
  std::shared_ptr<void> cause;
  std::vector<std::any> faulty_values;
  std::vector<std::string> named_parameters;
  std::vector<std::string> parameters;
};

std::string_view Name(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kRuntime: return "RuntimeError";
    case ErrorKind::kIndex: return "IndexError";
    case ErrorKind::kType: return "TypeError";
    case ErrorKind::kValue: return "ValueError";
    case ErrorKind::kOverflow: return "OverflowError";
    case ErrorKind::kBuffer: return "BufferError";
    case ErrorKind::kNotImplemented: return "NotImplementedError";
    case ErrorKind::kOutOfMemory: return "OutOfMemoryError";
    case ErrorKind::kDivisionByZero: return "DivisionByZeroError";
    case ErrorKind::kLinAlg: return "LinAlgError";
    case ErrorKind::kFloatingPoint: return "FloatingPointError";
    case ErrorKind::kKernelAssertion: return "KernelAssertionError";
    case ErrorKind::kMismatch: return "MismatchError";
    case ErrorKind::kPeer: return "PeerError";
    case ErrorKind::kRecursion: return "RecursionError";
    case ErrorKind::kTimeout: return "TimeoutError";
    case ErrorKind::kForeign: break;
  }
  return "ForeignError";
}

std::string ShortestText(double value) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

void Error::RecordDeleter::operator()(Record* record) const { delete record; }

Error::Error(ErrorKind kind) : record_(new Record) { record_->kind = kind; }

Error::Error(const Error& other) : record_(other.record_ ? new Record(*other.record_) : nullptr) {}

Error Error::CheckFailed(const StackFrame& frame, std::string_view operands) {
  Error error = RuntimeError().At(frame);
  error.record_->failed_check = absl::StrCat("Check failed: ", frame.expression).append(operands);
  return error;
}

ErrorKind Error::kind() const { return record_->kind; }

const std::string& Error::message() const {
  return record_->message.empty() ? record_->failed_check : record_->message;
}

const std::vector<StackFrame>& Error::frames() const { return record_->frames; }

const std::shared_ptr<void>& Error::cause() const { return record_->cause; }

const std::vector<std::string>& Error::parameters() const { return record_->parameters; }

const std::vector<std::any>& Error::faulty_values() const { return record_->faulty_values; }

const std::vector<std::string>& Error::named_parameters() const {
  return record_->named_parameters;
}

Error&& Error::WithParameters(std::vector<std::string> parameters) && {
  record_->parameters = std::move(parameters);
  return std::move(*this);
}

void Error::TakeBlameFrom(const Error& other) {
  absl::c_copy(other.faulty_values(), std::back_inserter(record_->faulty_values));
  absl::c_copy(other.named_parameters(), std::back_inserter(record_->named_parameters));
}

Error&& Error::At(const StackFrame& frame) && {
  record_->frames.push_back(frame);
  return std::move(*this);
}

Error&& Error::CausedBy(std::shared_ptr<void> cause) && {
  record_->cause = std::move(cause);
  return std::move(*this);
}

Error&& Error::Within(const Error& context) && {
  if (context.kind() != ErrorKind::kRuntime) record_->kind = context.kind();
  if (!context.message().empty())
    record_->message = absl::StrCat(context.message(), ": ", message());
  TakeBlameFrom(context);
  return std::move(*this);
}

Error&& Error::operator<<(Error&& other) && {
  record_->kind = other.kind();
  record_->cause = std::move(other.record_->cause);
  TakeBlameFrom(other);
  return std::move(*this).Append(other.record_->message);
}

Error&& Error::operator<<(FaultyValue&& faulty) && {
  record_->faulty_values.push_back(std::move(faulty.value));
  return std::move(*this).Append(faulty.text);
}

Error&& Error::operator<<(Named&& parameter) && {
  record_->named_parameters.emplace_back(parameter.name);
  return std::move(*this).Append(parameter.text);
}

Error&& Error::Append(std::string_view text) && {
  record_->message += text;
  return std::move(*this);
}

std::ostream& operator<<(std::ostream& out, const Error& error) {
  for (auto frame = error.frames().rbegin(); frame != error.frames().rend(); ++frame) {
    out << "  File \"" << frame->file << "\", line " << frame->line << ", in " << frame->function
        << "\n    " << frame->expression << "\n";
  }
  return out << Name(error.kind()) << ": " << error.message();
}

}  // namespace oneflow
