// Tests the whole control plane, with a process for each rank. No test uses Gloo, whose library is
// not built with the sanitizers.
#include "oneflow/core/comm/call.h"

#include <numeric>
#include <thread>

#include "oneflow/core/comm/control/skip_guard.h"
#include "oneflow/core/comm/group_resources.h"
#include "oneflow/core/comm/testing/run_ranks.h"
#include "oneflow/core/comm/transport/transport.h"
#include "oneflow/core/comm/work_queue.h"

namespace oneflow::comm {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Maybe<void> RunEmptyCall(Group group, const Descriptor& descriptor) {
  return Call::Run(group, descriptor, [](Call& /*call*/) { return Ok(); });
}

Maybe<void> RunBarrier(Group group) {
  return RunEmptyCall(group, Descriptor::Of(Collective::kBarrier));
}

// Returns every member's value. It uses the transport for CPU tensors, unless that would be Gloo.
Maybe<std::vector<int64_t>> AllGatherValue(Call& call, int64_t value) {
  std::vector<int64_t> values(call.size(), value);
  if (call.group().resources().shared_memory == nullptr && call.size() > kMaxDirectGroup) {
    const std::vector<std::string> messages = JUST(
        call.AllToAll(MemberRange(0, call.size()), [&](int /*member*/) { return Encode(value); }));
    for (int member = 0; member < call.size(); ++member)
      values[member] = Decoder(messages[member]).Read<int64_t>();
    return values;
  }
  Round round(call.size(), /*is_shared=*/true);
  for (int member = 0; member < call.size(); ++member) {
    if (member == call.index()) continue;
    round.sends[member] = {reinterpret_cast<std::byte*>(&value), sizeof(value)};
    round.receives[member] = {reinterpret_cast<std::byte*>(&values[member]), sizeof(value)};
  }
  JUST(JUST(call.TransportForCpu(sizeof(value)))->Exchange(call, round));
  return values;
}

// Makes one side of a send and its receive, and returns the sender's value.
Maybe<int64_t> RunPointToPoint(Collective side, int source, int target, int64_t value) {
  JUST(Call::Run(JUST(Group::Pair(source, target)), Descriptor::Of(side),
                 [&](Call& call) -> Maybe<void> {
                   value = JUST(AllGatherValue(call, value))[0];
                   return Ok();
                 }));
  return value;
}

// Passes a counter once around all the ranks, starting at rank 0. Each rank sends `start + rank`.
void ExpectCounterGoesAround(int rank, int size, int64_t start) {
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;
  const auto send = [&] {
    EXPECT_THAT(RunPointToPoint(Collective::kSend, rank, next, start + rank), Succeeds());
  };
  if (rank == 0) send();
  EXPECT_THAT(RunPointToPoint(Collective::kRecv, previous, rank, -1), Holds(start + previous));
  if (rank != 0) send();
}

class CallTest : public ::testing::TestWithParam<TestJob> {
 protected:
  static int size() { return GetParam().world_size; }
  static int last_rank() { return size() - 1; }

  static Maybe<Group> NewGroupOfRanks(int begin, int end) {
    std::vector<int64_t> ranks(end - begin);
    std::iota(ranks.begin(), ranks.end(), begin);
    return Group::Create(ranks);
  }

  // Runs `body` on every rank, once the world has been bootstrapped.
  static void RunInWorld(const std::function<void(Group world, int rank)>& body) {
    RunRanks(GetParam(), [&](int rank) {
      const Group world = Group::World().value();
      ASSERT_THAT(RunBarrier(world), Succeeds());
      ASSERT_EQ(world.resources().shared_memory != nullptr, GetParam().shares_memory);
      body(world, rank);
    });
  }
};

TEST_P(CallTest, AgreesOnManyCallsFromBusyThreadsInSeveralGroups) {
  constexpr int kThreads = 3;
  constexpr int kCallsPerThread = 15;
  RunInWorld([](Group world, int rank) {
    // This thread competes with the calls and the event loop for the coordinator.
    const std::jthread registrar([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(200)))
        EXPECT_THAT(Group::Of({0, last_rank()}), Succeeds());
    });
    for (const Group group :
         {NewGroupOfRanks(0, last_rank()).value(), NewGroupOfRanks(1, size()).value(),
          Group::Of({0, last_rank()}).value(), world}) {
      if (group.index() < 0) continue;
      int64_t calls = 0;  // It needs no lock, because calls run one at a time.
      const auto body = [&](Call& call) -> Maybe<void> {
        // A slow call makes the other threads, and the other ranks, stop spinning and sleep.
        if (++calls == kCallsPerThread && call.index() == 0) std::this_thread::sleep_for(2 * kTick);
        const std::vector<int64_t> values = JUST(AllGatherValue(call, calls * 100 + rank));
        for (int member = 0; member < call.size(); ++member)
          EXPECT_EQ(values[member], calls * 100 + group.ranks()[member]);
        return Ok();
      };
      std::vector<std::jthread> threads(kThreads);
      for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
          for (int i = 0; i < kCallsPerThread; ++i)
            ASSERT_THAT(Call::Run(group, Descriptor::Of(Collective::kAllGather), body), Succeeds());
        });
      }
      threads.clear();
      EXPECT_EQ(calls, kThreads * kCallsPerThread);
    }
  });
}

TEST_P(CallTest, ReportsAMismatchOnEveryRankAndStaysUsable) {
  RunInWorld([](Group world, int rank) {
    Descriptor descriptor = Descriptor::Of(Collective::kAllReduce);
    descriptor.SetShape({rank == 1 ? 3 : 2});
    const auto body = [](Call& /*call*/) {
      ADD_FAILURE() << "the body ran without an agreement";
      return Ok();
    };
    EXPECT_THAT(Call::Run(world, descriptor, body),
                FailsWith(ErrorKind::kMismatch, AllOf(HasSubstr("disagree on the shape"),
                                                      HasSubstr("rank 1: all_reduce([3])"))));
    EXPECT_THAT(RunBarrier(world), Succeeds());
  });
}

TEST_P(CallTest, ReportsADeclinedCallOnTheOtherRanksAndStaysUsable) {
  RunInWorld([](Group world, int rank) {
    for (const int decliner : {0, last_rank()}) {
      if (rank == decliner) {
        SkipGuard().NotifySkipped(WaitingRanks::OfGroup(world), "barrier",
                                  Error::ValueError() << "bad argument");
      } else {
        EXPECT_THAT(
            RunBarrier(world),
            FailsWith(ErrorKind::kMismatch,
                      HasSubstr(absl::StrCat("rank ", decliner,
                                             ": barrier raised ValueError: bad argument"))));
      }
      EXPECT_THAT(RunBarrier(world), Succeeds());
    }
  });
}

TEST_P(CallTest, SendsAndReceivesAlongAChainOfWaitingRanks) {
  RunInWorld([](Group /*world*/, int rank) {
    // Meanwhile the other ranks probe each other, and must not take their chain for a cycle.
    if (rank == 0) std::this_thread::sleep_for(3 * kTick);
    for (int lap = 0; lap < 5; ++lap) ExpectCounterGoesAround(rank, size(), lap * size());
  });
}

TEST_P(CallTest, ResolvesARingOfRanksThatAllReceiveFirst) {
  RunInWorld([](Group world, int rank) {
    const auto result = RunPointToPoint(Collective::kRecv, (rank + last_rank()) % size(), rank, 0);
    EXPECT_THAT(result, FailsWith(ErrorKind::kMismatch, HasSubstr("wait for each other")));
    for (int other = 0; other < size(); ++other) {
      EXPECT_THAT(result, FailsWith(ErrorKind::kMismatch,
                                    HasSubstr(absl::StrCat("rank ", other, ": recv"))));
    }
    EXPECT_THAT(RunBarrier(world), Succeeds());
    ExpectCounterGoesAround(rank, size(), 0);
  });
}

TEST_P(CallTest, NamesAKilledRankOnEverySurvivor) {
  RunInWorld([](Group world, int rank) {
    // The victim dies only after every rank has left the barrier in RunInWorld.
    Maybe<void> result = RunBarrier(world);
    if (rank == last_rank()) KillThisRank();
    if (result.IsOk()) result = RunBarrier(world);
    const auto names_the_victim =
        FailsWith(ErrorKind::kPeer, HasSubstr(absl::StrCat("rank ", last_rank(), " has exited")));
    EXPECT_THAT(result, names_the_victim);
    EXPECT_THAT(RunBarrier(world), names_the_victim);
  });
}

TEST_P(CallTest, ATimeoutFailsOneCallOnEveryMemberAndLeavesTheGroupUsable) {
  RunInWorld([](Group world, int rank) {
    if (rank == last_rank()) {
      // This rank stays away until it hears that the call has failed.
      Coordinator& coordinator = *Coordinator::Get().value();
      std::unique_lock lock(coordinator.mutex());
      coordinator.changed().wait(lock, [&] { return coordinator.IsDeclined({kWorldChannel, 2}); });
    }
    // Only rank 0 times out by itself. On a busy machine it may also name ranks that are just slow.
    const double usual_timeout = Timeout().count();
    ASSERT_THAT(SetTimeout(rank == 0 ? 0.1 : usual_timeout), Succeeds());
    EXPECT_THAT(RunBarrier(world),
                FailsWith(ErrorKind::kTimeout, HasSubstr("after 0.1 s of waiting for rank")));
    ASSERT_THAT(SetTimeout(usual_timeout), Succeeds());
    EXPECT_THAT(RunBarrier(world), Succeeds());
  });
}

TEST_P(CallTest, RunsBackgroundCallsOfSeveralGroupsInAnyOrder) {
  RunInWorld([](Group world, int rank) {
    std::vector<Group> groups = {world, NewGroupOfRanks(0, size()).value()};
    if (rank % 2 == 1) std::swap(groups[0], groups[1]);
    std::vector<Work> works;
    for (const Group group : groups) {
      for (int64_t turn = 0; turn < 10; ++turn) {
        const auto body = [turn, rank](Call& call) -> Maybe<void> {
          EXPECT_EQ(JUST(AllGatherValue(call, 100 * turn + rank)).back(), 100 * turn + last_rank());
          return Ok();
        };
        works.push_back(
            StartCall(group, Descriptor::Of(Collective::kAllGather), body, Device::Cpu(), {}, {})
                .value());
      }
    }
    EXPECT_THAT(RunBarrier(world), Succeeds());
    for (const Work& work : works) EXPECT_THAT(work.Wait(), Succeeds());
    EXPECT_THAT(groups[rank % 2 == 0 ? 1 : 0].Destroy(), Succeeds());
  });
}

TEST_P(CallTest, ShrinksToTheSurvivorsOfTheLeader) {
  RunInWorld([](Group world, int rank) {
    Maybe<void> result = RunBarrier(world);
    if (rank == 0) KillThisRank();
    while (result.IsOk()) result = RunBarrier(world);
    const Group survivors = world.Shrink().value();
    EXPECT_EQ(survivors.ranks(), MemberRange(1, size()));
    EXPECT_THAT(RunBarrier(survivors), Succeeds());
    EXPECT_THAT(RunBarrier(world), FailsWith(ErrorKind::kRuntime, HasSubstr("has been shrunk")));
  });
}

// The members agree in shared memory, directly over sockets, or over sockets through the leader.
INSTANTIATE_TEST_SUITE_P(Jobs, CallTest,
                         ::testing::Values(TestJob{3, true}, TestJob{3, false},
                                           TestJob{kMaxDirectGroup + 1, false}),
                         [](const ::testing::TestParamInfo<TestJob>& job) {
                           return absl::StrCat(
                               job.param.world_size, "RanksOver",
                               job.param.shares_memory ? "SharedMemory" : "Sockets");
                         });

}  // namespace
}  // namespace oneflow::comm
