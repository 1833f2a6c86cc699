// The transport among the ranks of one host.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_

#include <memory>
#include <string>
#include <string_view>

#include "oneflow/core/comm/net/socket.h"
#include "oneflow/core/comm/transport/shm/double_buffer.h"
#include "oneflow/core/comm/transport/transport.h"

namespace oneflow::comm {

// The memory is a file without a name, which the others open through the leader's entry in /proc.
// So only the same user can, and nothing outlives the processes.
class SharedMemory final : public Transport {
 public:
  // Equal for processes that may be able to share memory; empty if this one is not.
  static std::string HostId();
  // Each gives null if the memory cannot be had. The first is for the leader.
  static std::unique_ptr<SharedMemory> Create(int members);
  static std::unique_ptr<SharedMemory> Attach(std::string_view locator, int members, int index);
  ~SharedMemory() override;

  // What Attach needs, until StopOffering.
  const std::string& locator() const { return locator_; }
  void CloseFile() { file_ = {}; }

  Maybe<Descriptor> Agree(Call& call, const Descriptor& descriptor);

  int64_t PieceBytes(bool is_shared) const override { return buffer_.PieceBytes(is_shared); }
  std::byte* SendBuffer(int member, bool is_shared) override {
    return buffer_.SendBuffer(member, is_shared);
  }
  Maybe<void> Exchange(Call& call, Round& round) override;

 private:
  SharedMemory(std::byte* memory, int members, int index)
      : memory_(memory, DoubleBuffer::BytesFor(members)), buffer_(memory, members, index) {}
  static std::unique_ptr<SharedMemory> Map(const FileDescriptor& file, int members, int index);

  absl::Span<std::byte> memory_;
  DoubleBuffer buffer_;
  FileDescriptor file_;
  std::string locator_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_
