// Kubernetes's CronJob, written as an operator.

#include <stowage/operator.h>

#include "set_up.h"

int main(int argc, char** argv) {
  return stowage::OperatorMain(argc, argv, "crontab-operator", [](stowage::Manager& manager) {
    crontab::SetUpReconciler(manager);
    crontab::SetUpWebhooks(manager);
  });
}
