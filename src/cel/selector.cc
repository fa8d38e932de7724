#include "cel/selector.h"

#include <fmt/format.h>

#include "cel/expression.h"
#include "cel/reads.h"

namespace stowage::cel {

struct DeviceSelector::Program {
  Reads reads;
  Expression expression;
};

Result<DeviceSelector> DeviceSelector::Compile(std::string_view expression) {
  Expression parsed = STOWAGE_TRY(Parse(expression, {"device"}));
  return DeviceSelector(std::make_shared<Program>(Program{Reads::Of(parsed), std::move(parsed)}));
}

Result<bool> DeviceSelector::Matches(const Device& device) const {
  const Value variable = STOWAGE_TRY(DeviceValue(device, program_->reads));
  const Value result = STOWAGE_TRY(Evaluate(program_->expression, {&variable, 1}));
  if (result.type() != Type::kBool) {
    return Invalid(fmt::format("the result must be a bool, not {}", result.type_name()));
  }
  return result.AsBool();
}

std::string DeviceSelector::KindOf(const Device& device) const {
  return DeviceKey(device, program_->reads);
}

}  // namespace stowage::cel
