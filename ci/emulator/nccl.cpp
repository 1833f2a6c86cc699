// A stand-in for the part of NCCL that we use, among processes. It holds its callers to NCCL's
// documented rules, and has its faults: an extremum drops NaNs, and only an abort ends a wait.
//
// Every op is made of messages between pairs of ranks, each a file in the temporary directory. A
// rank writes its own as soon as its stream has reached the op, and its stream then waits for the
// others'.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "ci/emulator/cuda_runtime.h"
#include "ci/emulator/faults.h"
#include "oneflow/core/comm/transport/nccl/nccl_abi.h"

using namespace oneflow::nccl;

namespace {

// It starts with what the sender called, which must be what the receiver did.
struct Message {
  int peer;
  std::string file;
  std::string call;
  const void* data = nullptr;  // Of one that is sent.
  size_t bytes = 0;
};

struct Operation {
  std::vector<Message> sends;
  std::vector<Message> receives;
  std::function<void(const std::vector<std::string>&)> finish;
};

}  // namespace

struct oneflow::nccl::Communicator {
  std::string stem;
  int size;
  int rank;
  int device;
  std::vector<int> sent;
  std::vector<int> received;
  std::atomic<bool> is_aborted{false};
  bool is_launching = false;
  bool was_polled = false;  // Since its state became kInProgress.
  Result state = kInProgress;
  std::function<Result()> advance;  // While the state is kInProgress.
  std::vector<Operation> group;
  cudaStream_t stream = nullptr;
};

namespace {

thread_local int group_depth = 0;
thread_local Comm group_comm = nullptr;
const char* last_warning = "";

Result Refuse(Result result, const char* warning) {
  last_warning = warning;
  return result;
}

// As in NCCL, going back to the caller's device makes a context there if it had none.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    cudaGetDevice(&previous_);
    cudaSetDevice(device);
  }
  ~OnDevice() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

Result MadeToFail() { return Refuse(kSystemError, "a test has made this call fail"); }

size_t SizeOf(DataType type) {
  return type <= kUInt8 ? 1 : type == kInt32 || type == kFloat32 ? 4 : 8;
}

void WriteFile(const std::string& file, const std::string& bytes) {
  std::ofstream(file + ".part", std::ios::binary) << bytes;
  std::filesystem::rename(file + ".part", file);
}

std::string TakeFile(const std::string& file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  std::filesystem::remove(file);
  return bytes;
}

bool HaveArrived(const std::vector<Message>& messages) {
  return std::all_of(messages.begin(), messages.end(),
                     [](const Message& message) { return std::filesystem::exists(message.file); });
}

Message To(Comm comm, int peer, const std::string& call, const void* data, size_t bytes) {
  return {peer, absl::StrCat(comm->stem, "-", comm->rank, "-", peer, "-", comm->sent[peer]++),
          absl::StrCat(call, " of ", bytes, "\n"), data, bytes};
}

Message From(Comm comm, int peer, const std::string& call, size_t bytes) {
  return {peer, absl::StrCat(comm->stem, "-", peer, "-", comm->rank, "-", comm->received[peer]++),
          absl::StrCat(call, " of ", bytes, "\n")};
}

template <typename T>
void Fold(const std::vector<std::string>& terms, Op op, T* output, size_t count) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  for (size_t i = 0; i < count; ++i) {
    T total{};
    for (size_t rank = 0; rank < terms.size(); ++rank) {
      T term;
      std::memcpy(&term, terms[rank].data() + i * sizeof(T), sizeof(T));
      if (op == kAverage) term /= static_cast<T>(terms.size());
      if (rank == 0 || ((op == kMax || op == kMin) &&
                        (total != total || (op == kMax ? term > total : term < total)))) {
        total = term;
      } else if (op != kMax && op != kMin) {
        total = static_cast<T>(op == kProduct ? Wrapping(total) * Wrapping(term)
                                              : Wrapping(total) + Wrapping(term));
      }
    }
    output[i] = total;
  }
}

auto Folding(DataType type, Op op, void* output, size_t count) {
  return [=](const std::vector<std::string>& terms) {
    switch (type) {
      case kInt8: return Fold(terms, op, static_cast<int8_t*>(output), count);
      case kUInt8: return Fold(terms, op, static_cast<uint8_t*>(output), count);
      case kInt32: return Fold(terms, op, static_cast<int32_t*>(output), count);
      case kInt64: return Fold(terms, op, static_cast<int64_t*>(output), count);
      case kFloat32: return Fold(terms, op, static_cast<float*>(output), count);
      case kFloat64: return Fold(terms, op, static_cast<double*>(output), count);
    }
  };
}

auto Concatenating(void* output) {
  return [=](const std::vector<std::string>& pieces) {
    for (size_t i = 0; i < pieces.size(); ++i)
      pieces[i].copy(static_cast<char*>(output) + i * pieces[i].size(), pieces[i].size());
  };
}

void Finish(const Communicator& comm, const Operation& operation) {
  std::vector<std::string> pieces;
  for (const Message& message : operation.receives) {
    const std::string bytes = TakeFile(message.file);
    if (!bytes.starts_with(message.call)) {
      std::fprintf(stderr, "NCCL emulator: rank %d called %sbut rank %d did not\n", comm.rank,
                   message.call.c_str(), message.peer);
      std::abort();
    }
    pieces.push_back(bytes.substr(message.call.size()));
  }
  if (operation.finish) operation.finish(pieces);
}

// Nothing is queued until the caller has polled, so an event that it records too early comes too
// early.
void LaunchGroup(Comm comm) {
  const auto operations = std::make_shared<std::vector<Operation>>(std::exchange(comm->group, {}));
  const auto has_sent = std::make_shared<std::atomic<bool>>(false);
  comm->state = kInProgress;
  comm->is_launching = true;
  comm->was_polled = false;
  comm->advance = [=, is_queued = false]() mutable {
    if (!std::exchange(is_queued, true)) {
      emulator::Enqueue(comm->stream, [=] {
        for (const Operation& operation : *operations) {
          for (const Message& message : operation.sends)
            WriteFile(
                message.file,
                message.call + std::string(static_cast<const char*>(message.data), message.bytes));
        }
        *has_sent = true;
      });
    }
    cudaStreamQuery(comm->stream);
    if (!*has_sent) return kInProgress;
    comm->is_launching = false;
    for (const Operation& operation : *operations) {
      emulator::Enqueue(
          comm->stream,
          [=] {
            if (!comm->is_aborted) Finish(*comm, operation);
          },
          [=] { return comm->is_aborted || HaveArrived(operation.receives); });
    }
    return kSuccess;
  };
}

// `describe` adds the op's messages.
Result Issue(Comm comm, cudaStream_t stream, int peer,
             const std::function<void(Operation&)>& describe) {
  if (emulator::CountedCall().fails()) return comm->state = MadeToFail();
  int device = 0;
  cudaGetDevice(&device);
  if (comm->is_aborted || comm->state != kSuccess)
    return Refuse(kInvalidArgument, "the communicator is busy, or has failed");
  if (peer < 0 || peer >= comm->size) return comm->state = Refuse(kInvalidArgument, "no such rank");
  if (group_depth == 0 || device != comm->device)
    return comm->state =
               Refuse(kInvalidUsage, "the emulator takes only grouped calls on the current device");
  group_comm = comm;
  comm->stream = stream;
  describe(comm->group.emplace_back());
  return kSuccess;
}

// Each rank sends `input`, or with a `step` its pieces, to `root` or else to all.
Result Collect(Comm comm, cudaStream_t stream, const std::string& call, const void* input,
               size_t bytes, size_t step, int root,
               const std::function<void(const std::vector<std::string>&)>& finish) {
  return Issue(comm, stream, std::max(root, 0), [&](Operation& operation) {
    for (int peer = 0; peer < comm->size; ++peer) {
      if (root < 0 || peer == root)
        operation.sends.push_back(
            To(comm, peer, call, static_cast<const char*>(input) + peer * step, bytes));
      if (root < 0 || comm->rank == root)
        operation.receives.push_back(From(comm, peer, call, bytes));
    }
    if (!operation.receives.empty()) operation.finish = finish;
  });
}

// Buffers may overlap only as NCCL's in-place forms have it.
bool OverlapsBadly(const void* whole, const void* part, size_t bytes, const Communicator& comm) {
  const std::ptrdiff_t offset = static_cast<const char*>(part) - static_cast<const char*>(whole);
  const auto size = static_cast<std::ptrdiff_t>(bytes);
  return -size < offset && offset < comm.size * size && offset != comm.rank * size;
}

}  // namespace

extern "C" {

#define OF_DECLARE(Name) Name nccl##Name;
OF_FOR_EACH_NCCL_FUNCTION(OF_DECLARE)

Result ncclGetVersion(int* version) {
  *version = 22809;
  return kSuccess;
}

const char* ncclGetErrorString(Result /*result*/) { return "the emulator refused the call"; }
const char* ncclGetLastError(Comm /*comm*/) { return last_warning; }

Result ncclGetUniqueId(UniqueId* id) {
  if (emulator::CountedCall().fails()) return MadeToFail();
  *id = {};
  absl::StrCat("nccl-", getpid(), "-", std::random_device()())
      .copy(id->bytes, sizeof(id->bytes) - 1);
  return kSuccess;
}

Result ncclCommInitRankConfig(Comm* made, int size, UniqueId id, int rank, Config* config) {
  if (emulator::CountedCall().fails()) return MadeToFail();
  if (config->magic != Config().magic || config->blocking != 0 || group_depth > 0)
    return Refuse(kInvalidArgument,
                  "only a communicator that does not block can be aborted safely");
  Comm comm = *made = new Communicator{std::filesystem::temp_directory_path() / id.bytes,
                                       size,
                                       rank,
                                       0,
                                       std::vector<int>(size),
                                       std::vector<int>(size),
                                       {},
                                       false,
                                       false,
                                       kInProgress,
                                       {},
                                       {}};
  cudaGetDevice(&comm->device);
  const char* const host = std::getenv("NCCL_HOSTID");
  const std::string gpu = absl::StrCat(host != nullptr ? host : "", ":", comm->device);
  std::vector<Message> handshakes;
  for (int peer = 0; peer < size; ++peer) {
    WriteFile(To(comm, peer, "", nullptr, 0).file, gpu);
    handshakes.push_back(From(comm, peer, "", 0));
  }
  comm->advance = [=] {
    if (!HaveArrived(handshakes)) return kInProgress;
    const auto sharers =
        std::count_if(handshakes.begin(), handshakes.end(),
                      [&](const Message& message) { return TakeFile(message.file) == gpu; });
    return sharers == 1 ? kSuccess : Refuse(kInvalidUsage, "Duplicate GPU detected");
  };
  return kInProgress;
}

Result ncclCommGetAsyncError(Comm comm, Result* state) {
  if (comm->is_aborted) return Refuse(kInvalidArgument, "the communicator has been freed");
  const emulator::CountedCall call(/*counts=*/!std::exchange(comm->was_polled, true));
  if (call.fails()) comm->state = MadeToFail();
  if (comm->state == kInProgress) comm->state = comm->advance();
  *state = comm->state;
  return kSuccess;
}

Result ncclCommDestroy(Comm comm) {
  const OnDevice there(comm->device);
  return comm->is_aborted || comm->state != kSuccess
             ? Refuse(kInvalidArgument, "the communicator is busy, or has failed")
             : kSuccess;
}

// It returns once its stream has run the communicator's work, and so all that came before.
Result ncclCommAbort(Comm comm) {
  if (comm->is_aborted.exchange(true))
    return Refuse(kInvalidArgument, "the communicator has been freed");
  const OnDevice there(comm->device);
  // NCCL's own thread goes on with a launch, whatever has happened to the caller.
  if (comm->is_launching) comm->advance();
  if (comm->stream != nullptr) cudaStreamSynchronize(comm->stream);
  return kSuccess;
}

Result ncclGroupStart() {
  if (emulator::CountedCall().fails()) return MadeToFail();
  ++group_depth;
  return kSuccess;
}

Result ncclGroupEnd() {
  if (group_depth == 0) return Refuse(kInvalidUsage, "no group has been started");
  if (--group_depth > 0 || group_comm == nullptr) return kSuccess;
  Comm comm = std::exchange(group_comm, nullptr);
  if (emulator::CountedCall().fails()) comm->state = MadeToFail();
  if (comm->state != kSuccess) return comm->state;
  LaunchGroup(comm);
  return kInProgress;
}

Result ncclSend(const void* data, size_t count, DataType type, int peer, Comm comm,
                cudaStream_t stream) {
  return Issue(comm, stream, peer, [&](Operation& operation) {
    operation.sends = {To(comm, peer, "send", data, count * SizeOf(type))};
  });
}

Result ncclRecv(void* data, size_t count, DataType type, int peer, Comm comm, cudaStream_t stream) {
  return Issue(comm, stream, peer, [&](Operation& operation) {
    operation = {{}, {From(comm, peer, "send", count * SizeOf(type))}, Concatenating(data)};
  });
}

Result ncclBroadcast(const void* input, void* output, size_t count, DataType type, int root,
                     Comm comm, cudaStream_t stream) {
  const size_t bytes = count * SizeOf(type);
  return Issue(comm, stream, root, [&](Operation& operation) {
    operation = {{}, {From(comm, root, "broadcast", bytes)}, Concatenating(output)};
    for (int peer = 0; peer < comm->size && comm->rank == root; ++peer)
      operation.sends.push_back(To(comm, peer, "broadcast", input, bytes));
  });
}

Result ncclAllGather(const void* input, void* output, size_t count, DataType type, Comm comm,
                     cudaStream_t stream) {
  if (OverlapsBadly(output, input, count * SizeOf(type), *comm))
    return Refuse(kInvalidArgument, "the buffers overlap");
  return Collect(comm, stream, "all_gather", input, count * SizeOf(type), 0, -1,
                 Concatenating(output));
}

Result ncclReduce(const void* input, void* output, size_t count, DataType type, Op op, int root,
                  Comm comm, cudaStream_t stream) {
  return Collect(comm, stream, absl::StrCat("reduce ", type, " ", op, " ", root), input,
                 count * SizeOf(type), 0, root, Folding(type, op, output, count));
}

Result ncclAllReduce(const void* input, void* output, size_t count, DataType type, Op op, Comm comm,
                     cudaStream_t stream) {
  return ncclReduce(input, output, count, type, op, -1, comm, stream);
}

Result ncclReduceScatter(const void* input, void* output, size_t count, DataType type, Op op,
                         Comm comm, cudaStream_t stream) {
  const size_t bytes = count * SizeOf(type);
  if (OverlapsBadly(input, output, bytes, *comm))
    return Refuse(kInvalidArgument, "the buffers overlap");
  return Collect(comm, stream, absl::StrCat("reduce_scatter ", type, " ", op), input, bytes, bytes,
                 -1, Folding(type, op, output, count));
}

}  // extern "C"
