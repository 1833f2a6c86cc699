#include <cstdlib>

#include "functional/testing/functor_test.h"
#include "oneflow/core/comm/job.h"

namespace oneflow::functional {
namespace {

// Returns whether all went as it should. The rendezvous listens on loopback only.
bool RendezvousKeepsItsPort() {
  const Maybe<int64_t> port = ServeRendezvous("127.0.0.1", 0, 2, "");
  if (!port.IsOk() || port.value() <= 0 || port.value() > 65535) return false;
  const Raises taken(ErrorKind::kRuntime, "needs a free MASTER_PORT");
  // Only the latest server can be restarted on its port.
  return ServeRendezvous("127.0.0.1", port.value(), 2, "", 1).value() == port.value() &&
         ServeRendezvous("127.0.0.1", 0, 2, "").IsOk() &&
         taken.From({"Listen", "Serve", "ServeRendezvous"})
             .MatchAndExplain(ServeRendezvous("127.0.0.1", port.value(), 2, ""), nullptr) &&
         ReportExit(-1).IsOk() && ReportExit(1).IsOk() && ReportExit(2).IsOk();
}

OF_FUNCTOR_TEST_SUITE(EnvTest);

TEST_P(EnvTest, AProcessWithoutALauncherIsAWorldOfOne) {
  EXPECT_EQ(GetRank().value(), 0);
  EXPECT_EQ(GetWorldSize().value(), 1);
  EXPECT_EQ(GetLocalRank().value(), 0);
  EXPECT_EQ(GetNodeSize().value(), 1);
}

TEST_P(EnvTest, AProcessKeepsThePlaceThatItHasActedIn) {
  EXPECT_EQ(GetRank().value(), 0);
  EXPECT_THAT(JoinJob(0, 1, "127.0.0.1", 1, "", false), Succeeds());
  EXPECT_THAT(JoinJob(1, 2, "127.0.0.1", 1, "", false),
              Raises(ErrorKind::kRuntime, "has already acted as rank 0 of 1"));
}

// A rendezvous serves until its process ends, so it gets a process of its own.
TEST(EnvDeathTest, ARendezvousTakesAFreePortAndKeepsIt) {
  EXPECT_EXIT(std::_Exit(RendezvousKeepsItsPort() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

TEST_P(EnvTest, ReportingAnExitWithoutARendezvousDoesNothing) {
  EXPECT_THAT(ReportExit(0), Succeeds());
}

TEST_P(EnvTest, ARendezvousRejectsAPortPastEitherEnd) {
  for (const int port : {-1, 65536}) {
    EXPECT_THAT(ServeRendezvous("127.0.0.1", port, 1, ""),
                Raises(ErrorKind::kValue, "the port must be in [0, 65535]")
                    .From({"ServeRendezvous"})
                    .Blaming({"port"}));
  }
}

TEST_P(EnvTest, ARendezvousRejectsAWorldSizePastEitherEnd) {
  for (const int size : {0, comm::kMaxRanks + 1}) {
    EXPECT_THAT(ServeRendezvous("127.0.0.1", 0, size, ""),
                Raises(ErrorKind::kValue, "a job has from 1 to 65536 ranks")
                    .From({"ServeRendezvous"})
                    .Blaming({"world_size"}));
  }
}

TEST_P(EnvTest, ARendezvousNeedsAHost) {
  // The extreme ports and sizes pass their own checks, which come first.
  const Raises error(ErrorKind::kRuntime, "ranks need MASTER_ADDR");
  EXPECT_THAT(ServeRendezvous("", 0, 1, ""),
              error.From({"RendezvousAddress", "ServeRendezvous"}).Blaming({"host"}));
  EXPECT_THAT(ServeRendezvous("", 65535, comm::kMaxRanks, ""),
              error.From({"RendezvousAddress", "ServeRendezvous"}).Blaming({"host"}));
}

}  // namespace
}  // namespace oneflow::functional
