#include "oneflow/core/comm/shared_memory.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "oneflow/core/comm/call.h"

namespace oneflow::comm {
namespace {

// A slot's data should stay in the second-level cache, and be long enough to hide a step.
constexpr int64_t kDataBytes = 256 << 10;
constexpr int64_t kMinPieceBytes = 4 << 10;
constexpr int64_t kPage = 4 << 10;

std::string LinkTarget(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored);
}

}  // namespace

struct SharedMemory::Header {
  std::atomic<uint32_t> bell;  // A futex, rung by the last member to stamp if any sleeps.
  std::atomic<uint32_t> sleepers;
};

// The data follows, from the next page on.
struct SharedMemory::Slot {
  std::atomic<uint64_t> stamp;
  Descriptor descriptor;
};

SharedMemory::SharedMemory(int members, int index)
    : members_(members),
      index_(index),
      data_bytes_(std::max(kDataBytes, members * kMinPieceBytes)) {
  static_assert(sizeof(Slot) <= kPage);
}

SharedMemory::~SharedMemory() {
  if (memory_ != nullptr) munmap(memory_, TotalBytes());
}

size_t SharedMemory::TotalBytes() const { return kPage + 2 * members_ * (kPage + data_bytes_); }

// Processes in different network namespaces count as different hosts, as containers do.
std::string SharedMemory::NameOfHost() {
  std::string boot;
  std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), boot);
  return boot.empty()
             ? ""
             : absl::StrCat(boot, LinkTarget("/proc/self/ns/net"), LinkTarget("/proc/self/ns/pid"));
}

bool SharedMemory::Map(const FileDescriptor& file) {
  void* const memory =
      mmap(nullptr, TotalBytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) return false;
  memory_ = static_cast<std::byte*>(memory);
  madvise(memory, TotalBytes(), MADV_DONTFORK);
  return true;
}

std::unique_ptr<SharedMemory> SharedMemory::Create(int members) {
  std::unique_ptr<SharedMemory> memory(new SharedMemory(members, 0));
  std::random_device entropy;
  const std::string name = absl::StrCat("oneflow-", entropy(), "-", entropy());
  FileDescriptor file(memfd_create(name.c_str(), MFD_CLOEXEC));
  // The pages are taken now. Later, their lack would be a SIGBUS.
  if (file.get() < 0 || fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      posix_fallocate(file.get(), 0, static_cast<off_t>(memory->TotalBytes())) != 0 ||
      !memory->Map(file))
    return nullptr;
  memory->locator_ = Encode(getpid(), file.get(), name);
  memory->file_ = std::move(file);
  return memory;
}

std::unique_ptr<SharedMemory> SharedMemory::Attach(std::string_view locator, int members,
                                                   int index) {
  Decoder decoder(locator);
  const auto process = decoder.Read<pid_t>();
  const std::string path = absl::StrCat("/proc/", process, "/fd/", decoder.Read<int>());
  if (LinkTarget(path) != absl::StrCat("/memfd:", std::string(decoder.ReadText()), " (deleted)"))
    return nullptr;
  std::unique_ptr<SharedMemory> memory(new SharedMemory(members, index));
  const FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0 ||
      std::cmp_not_equal(status.st_size, memory->TotalBytes()) || !memory->Map(file))
    return nullptr;
  return memory;
}

SharedMemory::Slot& SharedMemory::SlotOf(int member) const {
  return *reinterpret_cast<Slot*>(memory_ + kPage +
                                  (2 * member + steps_ % 2) * (kPage + data_bytes_));
}

int64_t SharedMemory::PieceBytes(bool is_shared) const {
  return is_shared ? data_bytes_ : data_bytes_ / members_ / 64 * 64;
}

std::byte* SharedMemory::PieceIn(int owner, int reader, bool is_shared) const {
  return reinterpret_cast<std::byte*>(&SlotOf(owner)) + kPage +
         (is_shared ? 0 : reader * PieceBytes(false));
}

// A call that is declined never gets all its stamps, and the next one uses the same slots again. So
// a stamp names the call as well as the step.
Maybe<void> SharedMemory::StampAndWait(Call& call) {
  auto& header = *reinterpret_cast<Header*>(memory_);
  const uint64_t stamp = call.id().number << 32 | static_cast<uint32_t>(steps_);
  int stamped = 0;
  const auto has_all = [&] {
    while (stamped < members_ && SlotOf(stamped).stamp.load() == stamp) ++stamped;
    return stamped == members_;
  };
  SlotOf(index_).stamp.store(stamp);
  if (has_all() && header.sleepers.load() > 0) {
    ++header.bell;
    syscall(SYS_futex, &header.bell, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
  }
  if (SpinUntil(has_all)) return Ok();

  Wait wait(call.board(), call.id());
  const timespec tick{0, std::chrono::nanoseconds(kTick).count()};
  while (true) {
    ++header.sleepers;
    const uint32_t rung = header.bell.load();
    if (!has_all()) syscall(SYS_futex, &header.bell, FUTEX_WAIT, rung, &tick, nullptr, 0);
    --header.sleepers;
    if (has_all()) return Ok();
    std::vector<int> missing;
    for (int member = stamped; member < members_; ++member) {
      if (SlotOf(member).stamp.load() != stamp) missing.push_back(call.group().ranks()[member]);
    }
    if (!missing.empty()) JUST(wait.Check(missing, call.group().ranks()));
  }
}

Maybe<Descriptor> SharedMemory::Agree(Call& call, const Descriptor& descriptor) {
  SlotOf(index_).descriptor = descriptor;
  JUST(StampAndWait(call));
  absl::InlinedVector<const Descriptor*, 16> calls;
  for (int member = 0; member < members_; ++member) calls.push_back(&SlotOf(member).descriptor);
  ++steps_;
  return Reconcile(calls, call.group().ranks());
}

Maybe<void> SharedMemory::Exchange(Call& call, Round& round) {
  for (int member = 0; member < members_; ++member) {
    const Piece& piece = round.sends[member];
    if (piece.size == 0) continue;
    std::byte* const outbox = Outbox(member, round.is_shared);
    if (piece.data != outbox) std::memcpy(outbox, piece.data, piece.size);
    if (round.is_shared) break;
  }
  JUST(StampAndWait(call));
  for (int member = 0; member < members_; ++member) {
    Piece& piece = round.receives[member];
    std::byte* const arrived = PieceIn(member, index_, round.is_shared);
    if (piece.data == nullptr) piece.data = arrived;
    if (piece.data != arrived) std::memcpy(piece.data, arrived, piece.size);
  }
  ++steps_;
  return Ok();
}

}  // namespace oneflow::comm
