// The transport for a group on several hosts. The members on a host share memory, and only the
// first of them, the host's leader, is connected to the other hosts. A member that shares memory
// with no other counts as a host of its own.
#ifndef ONEFLOW_CORE_COMM_TRANSPORT_MULTI_HOST_H_
#define ONEFLOW_CORE_COMM_TRANSPORT_MULTI_HOST_H_

#include <memory>
#include <vector>

#include "oneflow/core/comm/transport/shm/shared_memory.h"
#include "oneflow/core/comm/transport/tcp/gloo.h"
#include "oneflow/core/device/buffer.h"

namespace oneflow::comm {

class MultiHost final : public Transport {
 public:
  // Data moves in chunks of this size. A chunk should take much longer than the network's latency,
  // and yet stay in the cache between its steps.
  static constexpr int64_t kChunkBytes = 4 << 20;

  // `host_leaders` has the first member on each member's host. Every member must call it within the
  // same call.
  static Maybe<std::unique_ptr<MultiHost>> Connect(Call& call,
                                                   const std::vector<int>& host_leaders);

  int hosts() const { return static_cast<int>(members_by_host_.size()); }
  // The greatest number of members on any host.
  int most_per_host() const { return most_per_host_; }
  // A member's local index is its position among the members on its host.
  int HostOf(int member) const { return places_[member].host; }
  int LocalIndexOf(int member) const { return places_[member].local_index; }
  int local_index() const { return LocalIndexOf(index_); }
  int local_size() const { return static_cast<int>(local_members().size()); }

  // Returns kChunkBytes that only one member of this host writes, and the others may read after a
  // barrier. It may be overwritten after the next one.
  std::byte* MemberBuffer(int local_index) const { return memory_ + local_index * member_bytes_; }
  // Returns kChunkBytes for the host's part in the next of the three collectives below. Two buffers
  // alternate, so a member can fill one while others still read the last result.
  std::byte* NextHostBuffer();
  Maybe<void> LocalBarrier(Call& call);

  // Each waits for this host's members, runs between the hosts, and returns once its result is in
  // `piece`. That is a host buffer, or any memory if local_size() is 1.
  Maybe<void> AllReduce(Call& call, Piece piece, int64_t element_size, Gloo::Merge merge);
  Maybe<void> Broadcast(Call& call, Piece piece, int root_member);
  Maybe<void> AllGather(Call& call, Piece piece);

  // In a round, the hosts' leaders carry each piece from one member to another.
  int64_t PieceBytes(bool /*is_shared*/) const override { return piece_bytes_; }
  std::byte* SendBuffer(int member, bool is_shared) override {
    return Outbox(local_index(), is_shared ? 0 : member);
  }
  Maybe<void> Exchange(Call& call, Round& round) override;

 private:
  struct Place {
    int host;
    int local_index;
  };
  // What a member tells its leader of the pieces that it exchanges with another.
  struct PieceSizes {
    int64_t sent;
    int64_t received;
  };

  MultiHost(int index, const std::vector<int>& host_leaders);

  const std::vector<int>& local_members() const { return members_by_host_[HostOf(index_)]; }
  int64_t TotalBytes() const { return local_size() * member_bytes_ + 2 * kChunkBytes; }
  // Returns whether the members of every host could share memory.
  Maybe<bool> ShareMemory(Call& call);
  Maybe<void> OnLeader(Call& call, absl::FunctionRef<Maybe<void>()> collective);
  Maybe<void> CarryPieces(Call& call, const Round& round);

  // In a round, a member's buffer holds these for each member of the group.
  std::byte* Outbox(int local_index, int member) const;
  std::byte* Inbox(int local_index, int member) const;
  PieceSizes& SizesOf(int local_index, int member) const;

  int index_;
  std::vector<Place> places_;
  std::vector<std::vector<int>> members_by_host_;
  std::vector<int> leaders_;
  int most_per_host_ = 0;
  int64_t piece_bytes_;
  int64_t member_bytes_;
  uint64_t host_buffers_taken_ = 0;
  std::unique_ptr<SharedMemory> shared_memory_;  // It is null if local_size() is 1.
  Buffer own_memory_;
  std::byte* memory_ = nullptr;
  std::unique_ptr<Gloo> gloo_;  // Only the host's leader has it.
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TRANSPORT_MULTI_HOST_H_
