#include "oneflow/core/global/layout.h"

#include <ostream>

#include "absl/strings/str_join.h"

namespace oneflow {

Maybe<Placement> Placement::Of(std::string_view type, Int64List ranks) {
  CHECK_OR_RETURN(type == "cpu" || type == "cuda")
      << "type must be 'cpu' or 'cuda', but got '" << type << "'";
  return Placement(JUST(comm::Group::Of(ranks)), type == "cuda");
}

Maybe<void> Layout::CheckFits(Int64List shape) const {
  CHECK_OR_RETURN(!sbp.is_split() || sbp.dim() < std::ssize(shape))
      << "sbp splits dimension " << sbp.dim() << ", but the tensor has shape " << ToString(shape);
  return Ok();
}

Shape Layout::PieceShape(Shape whole, int member) const {
  if (sbp.is_split()) whole[sbp.dim()] = PieceLength(whole[sbp.dim()], placement.size(), member);
  return whole;
}

std::ostream& operator<<(std::ostream& out, Placement placement) {
  return out << "oneflow.placement(type=\"" << placement.type() << "\", ranks=["
             << absl::StrJoin(placement.group().ranks(), ", ") << "])";
}

std::ostream& operator<<(std::ostream& out, Sbp sbp) {
  if (sbp.is_split()) return out << "oneflow.sbp.split(dim=" << sbp.dim() << ")";
  return out << (sbp.is_broadcast() ? "oneflow.sbp.broadcast" : "oneflow.sbp.partial_sum");
}

}  // namespace oneflow
