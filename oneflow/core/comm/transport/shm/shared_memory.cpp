#include "oneflow/core/comm/transport/shm/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "oneflow/core/comm/call.h"

namespace oneflow::comm {
namespace {

std::string LinkTarget(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored);
}

// Returns the check that a step runs while it waits. The Wait is created lazily, because most steps
// never wait and so need not read the clock.
auto CheckerFor(Call& call, const std::vector<int>& ranks, std::optional<Wait>& wait) {
  return [&](std::vector<int> missing) {
    for (int& member : missing) member = ranks[member];
    if (!wait.has_value()) wait.emplace(call.coordinator(), call.id());
    return wait->Check(missing, ranks);
  };
}

}  // namespace

SharedMemory::~SharedMemory() { munmap(memory_.data(), memory_.size()); }

// Processes in different network namespaces count as different hosts, as containers do.
std::string SharedMemory::HostId() {
  std::string boot;
  std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), boot);
  return boot.empty()
             ? ""
             : absl::StrCat(boot, LinkTarget("/proc/self/ns/net"), LinkTarget("/proc/self/ns/pid"));
}

std::unique_ptr<SharedMemory> SharedMemory::Map(const FileDescriptor& file, size_t size,
                                                std::vector<int> ranks, int index) {
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, size, MADV_DONTFORK);
  return std::unique_ptr<SharedMemory>(
      new SharedMemory({static_cast<std::byte*>(memory), size}, std::move(ranks), index));
}

std::unique_ptr<SharedMemory> SharedMemory::Create(std::vector<int> ranks, size_t extra_bytes) {
  const size_t size = DoubleBuffer::BytesFor(ranks.size()) + extra_bytes;
  std::random_device entropy;
  const std::string name = absl::StrCat("oneflow-", entropy(), "-", entropy());
  FileDescriptor file(memfd_create(name.c_str(), MFD_CLOEXEC));
  // The pages are allocated now, because running out of them later would raise SIGBUS.
  if (file.get() < 0 || fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      posix_fallocate(file.get(), 0, static_cast<off_t>(size)) != 0)
    return nullptr;
  std::unique_ptr<SharedMemory> memory = Map(file, size, std::move(ranks), 0);
  if (memory == nullptr) return nullptr;
  memory->locator_ = Encode(getpid(), file.get(), name);
  memory->file_ = std::move(file);
  return memory;
}

std::unique_ptr<SharedMemory> SharedMemory::Attach(std::string_view locator, std::vector<int> ranks,
                                                   int index, size_t extra_bytes) {
  const size_t size = DoubleBuffer::BytesFor(ranks.size()) + extra_bytes;
  Decoder decoder(locator);
  const auto process = decoder.Read<pid_t>();
  const std::string path = absl::StrCat("/proc/", process, "/fd/", decoder.Read<int>());
  if (LinkTarget(path) != absl::StrCat("/memfd:", std::string(decoder.ReadText()), " (deleted)"))
    return nullptr;
  const FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0 || std::cmp_not_equal(status.st_size, size))
    return nullptr;
  return Map(file, size, std::move(ranks), index);
}

Maybe<void> SharedMemory::Barrier(Call& call) {
  std::optional<Wait> wait;
  return buffer_.Barrier({call.id().number, CheckerFor(call, ranks_, wait)});
}

Maybe<void> SharedMemory::Exchange(Call& call, Round& round) {
  std::optional<Wait> wait;
  return buffer_.Exchange({call.id().number, CheckerFor(call, ranks_, wait)}, round);
}

}  // namespace oneflow::comm
