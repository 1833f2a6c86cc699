// Tests the rendezvous, the handshake, the event loop and the peer connections together, over TCP
// on loopback. Each test has all its ranks in one child process, because event loops never stop.
#include "oneflow/core/comm/net/peer_connections.h"

#include <thread>

#include "oneflow/core/comm/net/rendezvous.h"
#include "oneflow/core/comm/testing/run_ranks.h"

namespace oneflow::comm {
namespace {

Job LoopbackJob(int rank, int world_size) {
  Job job;
  job.rank = rank;
  job.world_size = world_size;
  job.launcher_serves = true;
  job.token = "secret";
  return job;
}

Address LoopbackAddress(int port) { return Address::Resolve("127.0.0.1", port).value(); }

Rendezvous& ServeOnLoopback(int world_size) {
  return *Rendezvous::Serve(LoopbackJob(0, world_size), LoopbackAddress(0)).value();
}

// A rank that keeps the payloads that it receives.
class RecordingRank final : public PeerConnections {
 public:
  // The rank and its job are never destroyed.
  static RecordingRank& Join(const Job& job, const Rendezvous& rendezvous) {
    auto& rank = *new RecordingRank(*new Job(job), LoopbackAddress(rendezvous.port()));
    EXPECT_THAT(rank.Start("test-rank"), Succeeds());
    const std::lock_guard lock(rank.mutex());
    rank.ConnectToRendezvous();
    return rank;
  }

  void LockAndSend(int rank, std::string_view payload) {
    const std::lock_guard lock(mutex());
    SendTo(rank, payload);
  }

  // Polls `condition` with the mutex held, and returns the lock once the condition is true.
  std::unique_lock<std::mutex> LockWhen(const std::function<bool()>& condition) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      std::unique_lock lock(mutex());
      if (condition()) return lock;
    }
  }

  std::vector<std::string> AwaitPayloads(int sender, size_t count) {
    const auto lock = LockWhen([&] { return payloads_[sender].size() >= count; });
    return payloads_[sender];
  }

  Maybe<void> AwaitRejection() {
    const auto lock = LockWhen([&] { return !CheckAdmitted().IsOk(); });
    return CheckAdmitted();
  }

 private:
  using PeerConnections::PeerConnections;

  void OnPayload(int rank, std::string_view payload) override {
    payloads_[rank].emplace_back(payload);
  }

  std::map<int, std::vector<std::string>> payloads_;
};

TEST(PeerConnectionsTest, DeliversInOrderWhenAllRanksConnectToEachOtherAtOnce) {
  RunRanks({}, [](int /*rank*/) {
    constexpr int kRanks = 3;
    std::vector<std::string> payloads(100);
    for (size_t i = 0; i < payloads.size(); ++i) payloads[i] = absl::StrCat("payload ", i);
    payloads[30].clear();
    payloads[60].resize(1 << 20, 'x');  // This one takes many reads.

    const Rendezvous& rendezvous = ServeOnLoopback(kRanks);
    std::vector<std::jthread> threads(kRanks);
    for (int rank = 0; rank < kRanks; ++rank) {
      threads[rank] = std::jthread([&, rank] {
        RecordingRank& self = RecordingRank::Join(LoopbackJob(rank, kRanks), rendezvous);
        for (const std::string& payload : payloads) {
          for (int step = 1; step < kRanks; ++step)
            self.LockAndSend((rank + step) % kRanks, payload);
        }
        for (int step = 1; step < kRanks; ++step)
          EXPECT_TRUE(self.AwaitPayloads((rank + step) % kRanks, payloads.size()) == payloads);
      });
    }
  });
}

TEST(PeerConnectionsTest, OnlyTheJobsOwnRanksAreAdmittedAndEachOnlyOnce) {
  RunRanks({}, [](int /*rank*/) {
    const Rendezvous& rendezvous = ServeOnLoopback(2);
    const auto expect_rejection = [&](const Job& job, const char* reason) {
      EXPECT_THAT(RecordingRank::Join(job, rendezvous).AwaitRejection(),
                  FailsWith(ErrorKind::kRuntime, ::testing::HasSubstr(reason)));
    };
    RecordingRank::Join(LoopbackJob(0, 2), rendezvous).LockAndSend(1, "queued");

    Job other_job = LoopbackJob(1, 2);
    other_job.token = "another secret";
    expect_rejection(other_job, "another ONEFLOW_JOB_TOKEN");
    expect_rejection(LoopbackJob(1, 3), "has 2 ranks, and not 3");
    EXPECT_THAT(RecordingRank::Join(LoopbackJob(1, 2), rendezvous).AwaitPayloads(0, 1),
                ::testing::ElementsAre("queued"));
    expect_rejection(LoopbackJob(1, 2), "has already been its rank 1");
  });
}

TEST(PeerConnectionsTest, LearnsFromTheLauncherThatARankExitedWithoutJoining) {
  RunRanks({}, [](int /*rank*/) {
    Rendezvous& rendezvous = ServeOnLoopback(2);
    RecordingRank& self = RecordingRank::Join(LoopbackJob(0, 2), rendezvous);
    self.LockAndSend(1, "never delivered");
    rendezvous.ReportExit(1);
    const auto lock = self.LockWhen([&] { return self.DeathReason(1).has_value(); });
    EXPECT_EQ(self.DeathReason(1), "rank 1 has exited or was killed");
    EXPECT_FALSE(self.IsSending());
  });
}

}  // namespace
}  // namespace oneflow::comm
