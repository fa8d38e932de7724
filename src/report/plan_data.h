#pragma once

#include <span>
#include <string>

#include <boost/json/value.hpp>

#include "planner/plan.h"
#include "report/costs.h"

namespace stowage::report {

/// A plan for programs. Its fields are promised to later releases.
boost::json::value PlanData(const planner::Plan& plan, boost::json::array purchases,
                            const Costs& costs, bool prices_estimated,
                            std::span<const std::string> notes,
                            const boost::json::storage_ptr& memory);

}  // namespace stowage::report
