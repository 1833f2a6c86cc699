// The shared-memory transport, for the members of a group that are on one host.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/comm/net/socket.h"
#include "oneflow/core/comm/transport/shm/double_buffer.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// The leader creates the memory with memfd_create, and the other members open it through the
// leader's /proc/<pid>/fd. So only the same user can open it, and it is freed when the processes
// end.
class SharedMemory final : public Transport {
 public:
  // Returns an identifier that is equal for processes that may be able to share memory. It is empty
  // if this process cannot.
  static std::string HostId();
  // The first of `ranks` calls Create, and the others call Attach with their index. Both return
  // null if shared memory is not available. `extra_bytes` is the size of extra().
  static std::unique_ptr<SharedMemory> Create(std::vector<int> ranks, size_t extra_bytes = 0);
  static std::unique_ptr<SharedMemory> Attach(std::string_view locator, std::vector<int> ranks,
                                              int index, size_t extra_bytes = 0);
  ~SharedMemory() override;

  // The leader's locator tells Attach where the memory is. It is valid until CloseFile.
  const std::string& locator() const { return locator_; }
  void CloseFile() { file_ = {}; }

  DoubleBuffer& buffer() { return buffer_; }
  // Page-aligned memory for the caller's own use.
  std::byte* extra() const { return memory_.data() + DoubleBuffer::BytesFor(ranks_.size()); }
  // Waits until all the ranks that share this memory have called it.
  Maybe<void> Barrier(Call& call);

  int64_t PieceBytes(bool is_shared) const override { return buffer_.PieceBytes(is_shared); }
  std::byte* SendBuffer(int member, bool is_shared) override {
    return buffer_.SendBuffer(member, is_shared);
  }
  Maybe<void> Exchange(Call& call, Round& round) override;

 private:
  SharedMemory(absl::Span<std::byte> memory, std::vector<int> ranks, int index)
      : ranks_(std::move(ranks)), memory_(memory), buffer_(memory.data(), ranks_.size(), index) {}
  static std::unique_ptr<SharedMemory> Map(const FileDescriptor& file, size_t size,
                                           std::vector<int> ranks, int index);

  std::vector<int> ranks_;
  absl::Span<std::byte> memory_;
  DoubleBuffer buffer_;
  FileDescriptor file_;
  std::string locator_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_
