// The transport among the ranks of one host.
#ifndef ONEFLOW_CORE_COMM_SHARED_MEMORY_H_
#define ONEFLOW_CORE_COMM_SHARED_MEMORY_H_

#include <memory>
#include <string>
#include <string_view>

#include "oneflow/core/comm/descriptor.h"
#include "oneflow/core/comm/socket.h"
#include "oneflow/core/comm/transport.h"

namespace oneflow::comm {

// The members move in steps. In each, a member fills its own slot, stamps it, and waits for all the
// others' stamps. It has two slots and uses them in turn, so that it may fill one while the others
// still read the other.
//
// The memory is a file without a name, which the others open through the leader's entry in /proc.
// So only the same user can, and nothing outlives the processes.
class SharedMemory final : public Transport {
 public:
  // Equal for processes that may be able to share memory; empty if this one is not.
  static std::string NameOfHost();
  // Each gives null if the memory cannot be had. The first is for the leader.
  static std::unique_ptr<SharedMemory> Create(int members);
  static std::unique_ptr<SharedMemory> Attach(std::string_view locator, int members, int index);
  ~SharedMemory() override;

  // What Attach needs, until StopOffering.
  const std::string& locator() const { return locator_; }
  void StopOffering() { file_ = {}; }

  Maybe<Descriptor> Agree(Call& call, const Descriptor& descriptor);

  int64_t PieceBytes(bool is_shared) const override;
  std::byte* Outbox(int member, bool is_shared) override {
    return PieceIn(index_, member, is_shared);
  }
  Maybe<void> Exchange(Call& call, Round& round) override;

 private:
  struct Header;
  struct Slot;

  SharedMemory(int members, int index);
  size_t TotalBytes() const;
  bool Map(const FileDescriptor& file);
  Slot& SlotOf(int member) const;
  std::byte* PieceIn(int owner, int reader, bool is_shared) const;
  Maybe<void> StampAndWait(Call& call);

  int members_;
  int index_;
  int64_t data_bytes_;
  std::byte* memory_ = nullptr;
  uint64_t steps_ = 0;
  FileDescriptor file_;
  std::string locator_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_SHARED_MEMORY_H_
