#pragma once

#include <map>
#include <string>

#include <stowage/time.h>

namespace stowage::planner {

/// For how long a saving can be expected to last. Without one, a plan takes the cluster to stay as
/// it is for ever.
struct Outlook {
  /// Of demand, as the hourly price of requests.
  struct Rise {
    double soon = 0;   ///< Before a node that the next plan buys would be ready.
    double left = 0;   ///< Up to the next peak.
    double whole = 0;  ///< From the trough to that peak.
  };

  /// Of a pod that took a moved one's place.
  struct Moved {
    Time when;
    double times = 0;  ///< How often it and those before it were moved. Each move fades with time.
  };

  double decay = 0;       ///< The share of a saving that the pods' turnover undoes in an hour.
  Duration watched{};     ///< For how long the cluster has been followed.
  Duration lately{};      ///< Pods that are younger show how many come and go.
  Duration until_rise{};  ///< Then the room that a plan frees is bought again.
  Rise rise;
  double swing = 0;  ///< The share of peak demand that comes and goes.
  /// By UID: until a scale-down takes the pod, and with it what its move has saved.
  std::map<std::string, Duration> stays;
  std::map<std::string, Moved> moved;  ///< By UID.
};

}  // namespace stowage::planner
