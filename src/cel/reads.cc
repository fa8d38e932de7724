#include "cel/reads.h"

#include <map>
#include <vector>

#include <fmt/format.h>

#include "api/text.h"

namespace stowage::cel {
namespace {

// Follows the device through selections and `cel.bind`. Any other use reads all that it is given.
class ReadFinder {
 public:
  Reads Find(const Expression& expression) {
    ReadAll(Visit(expression));
    return reads_;
  }

 private:
  enum class Level { kOther, kDevice, kSection, kDomain };
  struct Part {
    Level level = Level::kOther;
    Reads::Section* section = nullptr;
  };

  void ReadAll(Part part) {
    if (part.level == Level::kDevice) reads_ = Reads::Everything();
    if (part.section != nullptr) part.section->all_values = true;
  }

  Part Step(Part container, const Expression& key) {
    if (container.level == Level::kSection) return {Level::kDomain, container.section};
    if (key.constant.type() != Type::kString) {
      ReadAll(container);
      return {};
    }
    const std::string& name = key.constant.AsString();
    if (container.level == Level::kDomain) container.section->values.insert(name);
    if (container.level != Level::kDevice) return {};
    if (name == "attributes") return {Level::kSection, &reads_.attributes};
    if (name == "capacity") return {Level::kSection, &reads_.capacity};
    reads_.driver |= name == "driver";
    reads_.allow_multiple_allocations |= name == "allowMultipleAllocations";
    return {};
  }

  Part Visit(const Expression& node) {
    using enum Expression::Kind;
    if (node.kind == kVariable) return scope_[node.slot];
    if (node.operands.empty()) return {};
    const Part first = Visit(node.operands[0]);
    if (node.kind == kBind) {
      scope_.push_back(first);
      const Part body = Visit(node.operands[1]);
      scope_.pop_back();
      return body;
    }
    if (node.kind == kSelect || node.kind == kIndex || node.kind == kHas) {
      ReadAll(Visit(node.operands[1]));
      const Part part = Step(first, node.operands[1]);
      return node.kind == kHas ? Part() : part;
    }
    ReadAll(first);
    scope_.resize(scope_.size() + node.variables);
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      const Part part = Visit(node.operands[i]);
      if (node.kind == kCall && node.overloads[0]->name == "in" && part.section != nullptr) {
        part.section->all_names = true;
      } else {
        ReadAll(part);
      }
    }
    scope_.resize(scope_.size() - node.variables);
    return {};
  }

  Reads reads_;
  std::vector<Part> scope_ = {{Level::kDevice}};
};

// By domain and name. The pointer is null where only the name is read.
template <typename T>
auto Visible(const std::string& driver, const std::map<std::string, T>& all,
             const Reads::Section& reads) {
  std::map<std::pair<std::string_view, std::string_view>, const T*> visible;
  for (const auto& [written, value] : all) {
    const std::size_t slash = written.find('/');
    const bool qualified = slash != written.npos;
    const std::string_view name = std::string_view(written).substr(qualified ? slash + 1 : 0);
    const bool read = reads.ReadsValueOf(name);
    if (!read && !reads.all_names) continue;
    const std::string_view domain = qualified ? std::string_view(written).substr(0, slash) : driver;
    const auto [entry, added] = visible.try_emplace({domain, name});
    if (added || qualified) entry->second = read ? &value : nullptr;
  }
  return visible;
}

Result<Value> ValueOf(const Quantity& quantity) { return Value(quantity); }

Result<Value> ValueOf(const Attribute& attribute) {
  if (const auto* number = std::get_if<std::int64_t>(&attribute)) return Value(*number);
  if (const auto* truth = std::get_if<bool>(&attribute)) return Value(*truth);
  if (const auto* text = std::get_if<std::string>(&attribute)) return Value(*text);
  return Value(STOWAGE_TRY(Semver::Parse(std::get<Version>(attribute).text)));
}

template <typename T>
Result<Value> SectionValue(const std::string& driver, const std::map<std::string, T>& all,
                           const Reads::Section& reads) {
  std::map<std::string_view, Map> domains;
  for (const auto& [key, source] : Visible(driver, all, reads)) {
    const Result<Value> value = source != nullptr ? ValueOf(*source) : Value();
    if (!value) return value.error().In("attribute " + api::Printable(key.second));
    domains[key.first].entries.emplace_back(std::string(key.second), *value);
  }
  Map section{.defaults_to_empty = true};
  for (auto& [domain, map] : domains)
    section.entries.emplace_back(std::string(domain), std::move(map));
  return Value(std::move(section));
}

std::string KeyOf(const Quantity& quantity) { return quantity.ToString(); }

std::string KeyOf(const Attribute& attribute) {
  if (const auto* number = std::get_if<std::int64_t>(&attribute)) return std::to_string(*number);
  if (const auto* truth = std::get_if<bool>(&attribute)) return *truth ? "t" : "f";
  if (const auto* text = std::get_if<std::string>(&attribute)) return "s" + *text;
  return "v" + std::get<Version>(attribute).text;
}

// The length comes first, so that no text can pass for two.
void AppendCounted(std::string& key, std::string_view text) {
  fmt::format_to(std::back_inserter(key), "{}:{}", text.size(), text);
}

template <typename T>
void AppendSection(std::string& key, const std::string& driver, const std::map<std::string, T>& all,
                   const Reads::Section& reads) {
  key += ';';
  if (reads.empty()) return;
  for (const auto& [name, source] : Visible(driver, all, reads)) {
    AppendCounted(key, name.first);
    AppendCounted(key, name.second);
    AppendCounted(key, source != nullptr ? KeyOf(*source) : "");
  }
}

}  // namespace

Reads Reads::Of(const Expression& expression) { return ReadFinder().Find(expression); }

Result<Value> DeviceValue(const Device& device, const Reads& reads) {
  Map map;
  const auto add = [&](std::string name, Value value) {
    map.entries.emplace_back(std::move(name), std::move(value));
  };
  add("attributes", STOWAGE_TRY(SectionValue(device.driver, device.attributes, reads.attributes)));
  add("capacity", STOWAGE_TRY(SectionValue(device.driver, device.capacity, reads.capacity)));
  if (reads.driver) add("driver", Value(device.driver));
  if (reads.allow_multiple_allocations) {
    add("allowMultipleAllocations", Value(device.allow_multiple_allocations));
  }
  return Value(std::move(map));
}

std::string DeviceKey(const Device& device, const Reads& reads) {
  std::string key =
      reads.allow_multiple_allocations && device.allow_multiple_allocations ? "+" : "";
  if (reads.driver) AppendCounted(key, device.driver);
  AppendSection(key, device.driver, device.attributes, reads.attributes);
  AppendSection(key, device.driver, device.capacity, reads.capacity);
  return key;
}

}  // namespace stowage::cel
