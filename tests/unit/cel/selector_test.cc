#include "cel/selector.h"

#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace stowage::cel {
namespace {

using ::testing::HasSubstr;

Device Gpu() {
  return {.driver = "gpu.example.com",
          .attributes = {{"model", std::string("A100-SXM4")},
                         {"index", std::int64_t{0}},
                         {"healthy", true},
                         {"uuid", std::string("GPU-1")},
                         {"firmware", Version{"1.10.0"}},
                         {"resource.kubernetes.io/pcieRoot", std::string("pci0")}},
          .capacity = {{"memory", *Quantity::Parse("40Gi")}}};
}

// In an expression, `gpu` stands for the driver's attributes and `memory` for that capacity.
Result<DeviceSelector> WithShorthands(std::string_view expression) {
  return DeviceSelector::Compile(
      fmt::format("cel.bind(gpu, device.attributes['gpu.example.com'], cel.bind(memory, "
                  "device.capacity['gpu.example.com'].memory, {}))",
                  expression));
}

// "true", "false" or the error.
std::string Answer(std::string_view expression, const Device& device = Gpu()) {
  const Result<DeviceSelector> selector = WithShorthands(expression);
  if (!selector) return "refused: " + selector.error().message;
  const Result<bool> matches = selector->Matches(device);
  return matches ? fmt::to_string(*matches) : matches.error().message;
}

void ExpectTrue(std::initializer_list<std::string_view> expressions) {
  for (const std::string_view expression : expressions) {
    EXPECT_EQ(Answer(expression), "true") << expression;
    EXPECT_EQ(Answer(fmt::format("!({})", expression)), "false") << expression;
  }
}

void ExpectErrors(std::initializer_list<std::pair<std::string_view, std::string>> cases) {
  for (const auto& [expression, error] : cases) {
    EXPECT_THAT(Answer(expression), HasSubstr(error)) << expression;
  }
}

std::string Repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(DeviceSelector, ReadsTheDevice) {
  ExpectTrue({"device.driver == 'gpu.example.com'", "!device.allowMultipleAllocations",
              "gpu.healthy && gpu.index == 0 && gpu['model'] == \"A100-SXM4\"",
              "device.attributes['resource.kubernetes.io'].pcieRoot == 'pci0'",
              "has(gpu.model) && !has(gpu.pcieRoot) && 'uuid' in gpu", "size(gpu) == 5",
              "gpu.?nothing.orValue(7) == 7 && gpu[?'index'].hasValue()"});
}

TEST(DeviceSelector, AnUnknownDomainIsEmptyButAnUnknownNameIsAnError) {
  ExpectTrue({"device.attributes['other'] == {}", "!has(device.capacity['other'].memory)",
              "!('other' in device.attributes) && 'gpu.example.com' in device.attributes"});
  EXPECT_EQ(Answer("gpu.nothing == 1"), "no such key: nothing");
}

TEST(DeviceSelector, ADecisiveTermOutweighsAnError) {
  ExpectTrue({"gpu.nothing || true", "!(gpu.nothing && false)", "[0, 1].exists(n, 1 / n == 1)",
              "cel.bind(unread, 1 / 0, true)", "true ? true : gpu.nothing"});
  ExpectErrors({{"gpu.nothing || false", "no such key"}, {"[0, 1].all(n, 1 / n == 1)", "by zero"}});
}

TEST(DeviceSelector, ComparesAcrossTypesAsKubernetesDoes) {
  ExpectTrue({"!(gpu.index == '0')", "gpu.index == 0u && gpu.index < 0.5", "-1 < 1u",
              "memory == quantity('40960Mi')", "gpu.firmware != '1.10.0'"});
  ExpectErrors({{"gpu.firmware == '1.10.0'", "no such overload: ==(kubernetes.Semver, string)"},
                {"memory > quantity('1')", "no such overload: >"},
                {"gpu.index", "must be a bool, not int"}});
}

TEST(DeviceSelector, KnowsQuantities) {
  ExpectTrue({"memory.compareTo(quantity('40G')) == 1 && memory.isLessThan(quantity('41Gi'))",
              "memory.sub(quantity('39Gi')).add(1).asInteger() == 1073741825",
              "quantity('-1500m').asApproximateFloat() == -1.5 && !quantity('1500m').isInteger()",
              "memory.asApproximateFloat() == 42949672960.0 && memory.isGreaterThan(quantity('1'))",
              "isQuantity('1e3') && !isQuantity('1 Gi') && !isQuantity(' 1')"});
  ExpectErrors({{"quantity('lots') == memory", "not a quantity"},
                {"quantity('1m').asInteger() == 1", "cannot convert"}});
}

TEST(DeviceSelector, OrdersVersionsBySemanticVersioning) {
  ExpectTrue(
      {"gpu.firmware.isGreaterThan(semver('1.9.9')) && gpu.firmware.minor() == 10",
       "gpu.firmware == semver('1.10.0+build.5')",
       "cel.bind(v, ['2', '11', 'a', 'a.1', 'a.b', 'b'].map(p, semver('1.10.0-' + p)) + "
       "[gpu.firmware], v.all(i, x, i == 0 || v[i - 1].compareTo(x) == -1))",
       "!['1.2', 'v1.2.3', '01.2.3', '1.2.3-', '1.2.3-01', '1.2.3+'].exists(v, isSemver(v))"});
  Device broken = Gpu();
  broken.attributes["firmware"] = Version{"new"};
  EXPECT_THAT(Answer("gpu.firmware.major() == 1", broken), HasSubstr("attribute firmware"));
  EXPECT_EQ(Answer("gpu.healthy", broken), "true");
}

TEST(DeviceSelector, KnowsStrings) {
  ExpectTrue({"gpu.model.lowerAscii().matches('^a[0-9]+-') && gpu.model.find('[0-9]+') == '100'",
              "gpu.model.matches(gpu.model.charAt(0) + '1')",
              "int(gpu.model.substring(1, 4)) == 100",
              "gpu.model.startsWith('A1') && gpu.model.endsWith('4') && gpu.model.contains('-S')",
              "gpu.model.split('-') == ['A100', 'SXM4'] && 'a,,'.split(',').join('+') == 'a++'",
              "'größe'.size() == 5 && 'größe'.indexOf('e') == 4 && ' a\\t'.trim() == 'a'",
              "'ab'.replace('', '.') == '.a.b.' && 'aaa'.replace('a', 'b', 2) == 'bba'",
              R"('\x41\101\u0041' == r'AAA' && '''a'b''' == "a'b")", "string(1e6) == '1e+06'"});
  ExpectErrors({{"'a'.substring(2) == ''", "index out of range: 2"},
                {"'a'.matches('(')", "refused: \"(\" is not a regular expression"}});
}

TEST(DeviceSelector, KnowsMacrosAndArithmetic) {
  ExpectTrue({"[1, 2, 3].filter(n, n > 1).map(n, n * 2) == [4, 6]", "1 + 2 * 3 - 7 / 2 % 2 == 6",
              "gpu.exists_one(name, name.startsWith('h'))", "sets.contains([1, 2], [2])",
              "{'a': 1}.transformMap(k, v, v + 1) == {'a': 2}", "[1].all(gpu, gpu == 1)",
              "-9223372036854775808 < 0 && 0x10 == 16", "type(gpu.index) == int", "1e-324 == 0.0"});
  ExpectErrors({{"9223372036854775807 + 1 > 0", "overflow"}, {"[1][1] == 1", "out of bounds"}});
}

TEST(DeviceSelector, NamesWhatIsBeyondTheSubset) {
  ExpectErrors({{"url('https://a').getHost() == 'a'",
                 "refused: Stowage's CEL does not support the function url"},
                {"false && [1].sortBy(n, n) == [1]", "the function sortBy"},
                {"format.named('uuid').hasValue()", "the function format.named"},
                {"b'a' == b'a'", "support bytes"},
                {"node.name == 'a'", "undeclared reference to \"node\""}});
}

TEST(DeviceSelector, RefusesMalformedText) {
  for (const std::string_view text :
       {"", "1 +", "(true", "'open", "a.", "[1,,]", "true true", "1 = 1", "'\\q'", "has(1)",
        "[1].all(1, true)", "99999999999999999999"}) {
    const auto selector = DeviceSelector::Compile(text);
    ASSERT_FALSE(selector.ok()) << text;
    EXPECT_THAT(selector.error().message, HasSubstr("syntax error at byte"));
  }
}

TEST(DeviceSelector, LimitsLengthAndDepth) {
  EXPECT_THAT(Answer(Repeated(" ", 10'240) + "true"), HasSubstr("longer than 10,240 bytes"));
  for (const std::string& deep :
       {Repeated("(", 4000), Repeated("[", 4000), "1" + Repeated("+1", 4000),
        "gpu" + Repeated(".a", 4000), Repeated("true?1:", 1000)}) {
    EXPECT_THAT(Answer(deep), HasSubstr("more than 100 levels deep"));
  }
  EXPECT_EQ(Answer(Repeated("gpu.index == 1 || ", 500) + "true"), "true");
}

TEST(DeviceSelector, LimitsCostWhateverFollows) {
  const auto doubled = [](std::string_view start, std::string_view step) {
    return fmt::format("cel.bind(x, {}, {}x == x{}) || true", start,
                       Repeated(fmt::format("cel.bind(x, {}, ", step), 40), Repeated(")", 40));
  };
  const std::string long_text = "'" + Repeated("a", 5000) + "'";
  for (const std::string& costly :
       {doubled("'ab'", "x + x"), doubled("[1]", "[x, x]"), doubled("'abcd'", "x.replace('', x)"),
        Repeated("[0, 1].all(n, ", 40) + long_text + " != ''" + Repeated(")", 40)}) {
    EXPECT_THAT(Answer(costly), HasSubstr("cost limit exceeded"));
  }
}

TEST(DeviceSelector, AKindHoldsWhatIsReadAndNoMore) {
  Device other = Gpu();
  other.attributes["uuid"] = std::string("GPU-2");
  for (const std::string_view blind :
       {"gpu.model == 'A'", "has(gpu.index)", "'uuid' in gpu", "gpu.?model.hasValue()",
        "device.attributes[device.driver].healthy"}) {
    const DeviceSelector selector = *WithShorthands(blind);
    EXPECT_EQ(selector.KindOf(Gpu()), selector.KindOf(other)) << blind;
  }
  for (const std::string_view seeing :
       {"gpu.uuid == 'GPU-1'", "gpu['uu' + 'id'] == 'GPU-1'", "gpu.exists(k, v, 'GPU-1' == v)",
        "[device].all(d, d.attributes[d.driver].uuid == 'GPU-1')",
        "(true ? gpu : {}).uuid == 'GPU-1'",
        "device.attributes[?'gpu.example.com'].value().uuid == 'GPU-1'"}) {
    const DeviceSelector selector = *WithShorthands(seeing);
    EXPECT_NE(selector.KindOf(Gpu()), selector.KindOf(other)) << seeing;
    EXPECT_EQ(Answer(seeing) + Answer(seeing, other), "truefalse") << seeing;
  }
}

TEST(DeviceSelector, AKindTellsTypesDomainsAndAbsenceApart) {
  const DeviceSelector selector = *WithShorthands("gpu.index == 0");
  Device text = Gpu(), absent = Gpu(), foreign = Gpu(), qualified = Gpu();
  text.attributes["index"] = std::string("0");
  absent.attributes.erase("index");
  foreign.driver = "nic.example.com";
  for (const Device& device : {text, absent, foreign}) {
    EXPECT_NE(selector.KindOf(device), selector.KindOf(Gpu()));
  }
  qualified.attributes.erase("index");
  qualified.attributes["gpu.example.com/index"] = std::int64_t{0};
  EXPECT_EQ(selector.KindOf(qualified), selector.KindOf(Gpu()));
}

}  // namespace
}  // namespace stowage::cel
