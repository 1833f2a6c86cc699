// The members are threads here, because ThreadSanitizer cannot see races between processes.
#include "oneflow/core/comm/transport/shm/double_buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <latch>
#include <random>
#include <thread>

#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow::comm {
namespace {

constexpr int kMembers = 3;

Maybe<void> KeepWaiting(const std::vector<int>& /*missing*/) { return Ok(); }

Descriptor Marked(uint64_t mark) {
  Descriptor descriptor = Descriptor::Of(Collective::kBarrier);
  descriptor.fingerprint = mark;
  return descriptor;
}

void RunMembers(const std::function<void(DoubleBuffer&, int index)>& body) {
  const size_t size = DoubleBuffer::BytesFor(kMembers);
  void* const memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  {
    std::vector<std::jthread> members;
    for (int index = 0; index < kMembers; ++index) {
      members.emplace_back([&, index] {
        DoubleBuffer buffer(static_cast<std::byte*>(memory), kMembers, index);
        body(buffer, index);
      });
    }
  }
  munmap(memory, size);
}

void ExpectEveryMark(DoubleBuffer& buffer, int index, uint64_t call) {
  const auto all =
      buffer.AllGatherDescriptors({call, KeepWaiting}, Marked(call * kMembers + index)).value();
  for (int member = 0; member < kMembers; ++member)
    EXPECT_EQ(all[member]->fingerprint, call * kMembers + member);
}

TEST(DoubleBufferTest, DeliversEachPieceWhoeverLagsBehind) {
  RunMembers([](DoubleBuffer& buffer, int index) {
    std::mt19937 pace(index);
    for (uint64_t call = 1; call <= 300; ++call) {
      ExpectEveryMark(buffer, index, call);
      const bool is_shared = call % 2 == 0;
      const auto byte_for = [&](int from, int to) {
        return static_cast<std::byte>(call * 16 + from * 4 + (is_shared ? 0 : to));
      };
      const int64_t size = call % 50 < 2 ? buffer.PieceBytes(is_shared) : 100;
      Round round(kMembers, is_shared);
      for (int member = 0; member < kMembers; ++member) {
        round.sends[member] = {buffer.SendBuffer(member, is_shared), size};
        round.receives[member] = {nullptr, size};
        std::fill_n(round.sends[member].data, size, byte_for(index, member));
      }
      EXPECT_TRUE(buffer.Exchange({call, KeepWaiting}, round).IsOk());
      // Long enough for the others to stop spinning, and sleep.
      if (pace() % 20 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      for (int member = 0; member < kMembers; ++member) {
        const std::byte* const data = round.receives[member].data;
        EXPECT_EQ(std::count(data, data + size, byte_for(member, index)), size);
      }
    }
  });
}

TEST(DoubleBufferTest, GoesOnAfterACallThatOneMemberNeverJoined) {
  std::latch have_given_up(kMembers - 1);
  RunMembers([&](DoubleBuffer& buffer, int index) {
    const auto give_up = [](const std::vector<int>& missing) -> Maybe<void> {
      RETURN_ERROR() << "no member " << missing[0];
    };
    if (index > 0) {
      EXPECT_THAT(buffer.AllGatherDescriptors({1, give_up}, Marked(0)),
                  FailsWith(ErrorKind::kRuntime, "no member 0"));
      have_given_up.count_down();
    }
    have_given_up.wait();
    ExpectEveryMark(buffer, index, 2);
  });
}

}  // namespace
}  // namespace oneflow::comm
