// The shared-memory transport, for groups whose ranks are all on one host.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_SHM_SHARED_MEMORY_H_

#include <memory>
#include <string>
#include <string_view>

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
  // The leader calls Create, and the other members call Attach. Both return null if shared memory
  // is not available.
  static std::unique_ptr<SharedMemory> Create(int members);
  static std::unique_ptr<SharedMemory> Attach(std::string_view locator, int members, int index);
  ~SharedMemory() override;

  // The leader's locator tells Attach where the memory is. It is valid until CloseFile.
  const std::string& locator() const { return locator_; }
  void CloseFile() { file_ = {}; }

  // Compares the members' descriptors through shared memory, and returns them merged.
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
