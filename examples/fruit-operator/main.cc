// The smallest operator: it defines Fruit, and logs what happens to each one.

#include <string>

#include <stowage/operator.h>

struct FruitSpec {
  std::string location;
};
BOOST_DESCRIBE_STRUCT(FruitSpec, (), (location))

struct Fruit {
  stowage::ObjectMeta metadata;
  FruitSpec spec;

  static stowage::Resource Kind() {
    return {"crd.io/v1", "Fruit", "fruits", stowage::Scope::kCluster};
  }
  void Describe(stowage::Schema& schema) const {
    schema.Column("Location", "string", ".spec.location");
  }
};
BOOST_DESCRIBE_STRUCT(Fruit, (), (metadata, spec))

void LogChange(const Fruit* before, const Fruit* after) {
  if (after == nullptr) return stowage::LogInfo("Fruit deleted", {{"name", before->metadata.name}});
  stowage::LogInfo(before == nullptr ? "Fruit created" : "Fruit updated",
                   {{"name", after->metadata.name}, {"location", after->spec.location}});
}

int main(int argc, char** argv) {
  return stowage::OperatorMain(argc, argv, "fruit-operator", [](stowage::Manager& manager) {
    manager.Define<Fruit>();
    // A task runs only in the leader.
    manager.AddTask([fruits = manager.Cache<Fruit>()](const std::stop_token&) {
      fruits.OnChange(LogChange);
      return stowage::Result<>();
    });
  });
}
