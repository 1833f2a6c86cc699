#include "oneflow/user/kernels/generate/philox.h"

#include <gmock/gmock.h>

namespace oneflow::kernels {
namespace {

using ::testing::ElementsAre;

// The known answers that come with the authors' Random123 library.
TEST(PhiloxTest, MatchesThePublishedVectors) {
  EXPECT_THAT(Philox(0, 0, 0), ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
  EXPECT_THAT(Philox(0x299F31D0A4093822, 0x85A308D3243F6A88, 0x0370734413198A2E),
              ElementsAre(0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1));
}

}  // namespace
}  // namespace oneflow::kernels
