#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/read_ahead.hpp"
#include "io/xml.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

struct XmlTranscript final : XmlVisitor {
  void open(const XmlElement& element) override {
    all += fmt::format("{}:{}/{}", index(element.line), element.parent, element.name);
    for (const auto& [name, value] : element.attributes) {
      all += fmt::format(" {}={}", name, value);
    }
    all += '(';
  }
  void text(std::string_view text, Line line) override {
    all += fmt::format("{}:'{}'", index(line), text);
  }
  void close(std::string_view name) override { all += fmt::format("){}", name); }

  std::string all;
};

/// The transcript, or else the fault.
std::string read_in_pieces(const std::string& text, std::size_t bytes) {
  XmlTranscript transcript;
  const std::string fault = refusal([&] { visit_xml({"f", text}, transcript, bytes); });
  return fault == "accepted" ? transcript.all : fault;
}

// Each size cuts somewhere else: in a name, a value, a comment or an entity.
void expect_in_any_pieces(const std::string& text, const std::string& expected) {
  for (std::size_t bytes = 1; bytes <= text.size() + 1; ++bytes) {
    ASSERT_EQ(read_in_pieces(text, bytes), expected) << "in pieces of " << bytes;
  }
}

TEST(XmlPieces, GiveWhatTheWholeFileHolds) {
  expect_in_any_pieces(
      "<?xml version='1.0'?>\n<!-- <a> -->\n<x:r k='1'>\n"
      "<a v='>&amp;'/>one &lt; two\n"
      "<!-- <b/>\n</x:r> --><b><c/>\n<r>in</r></b>\n"
      "<![CDATA[<d/>]]><x:e\nw='2'/><f/><f/>\n"
      "</x:r>\n<!-- after the end -->\n",
      "3:/r k=1(4:r/a v=>&()a4:'one < two\n'6:r/b(6:b/c()c7:b/r(7:'in')r)b"
      "8:'<d/>'8:r/e w=2()e9:r/f()f9:r/f()f)r");
}

TEST(XmlPieces, NameTheLineOfAFault) {
  const std::string before = "<r>\n<a/>\n<a/>\n<a/>\n";
  const std::string after = "\n<a/>\n<a/>\n<a/>\n</r>\n";
  expect_in_any_pieces(before + "<b></c>" + after, "f:5: malformed XML: Start-end tags mismatch");
  expect_in_any_pieces(before + "<b k='1' k='2'/>" + after,
                       "f:5: malformed XML: the attribute 'k' appears twice");
  expect_in_any_pieces(before + "</r><r>" + after,
                       "f:5: malformed XML: a second outermost element");
  expect_in_any_pieces("<!DOCTYPE r [<!ENTITY e 'x'>]>" + before + after,
                       "f:1: entities are not expanded; put their text in the file");
  expect_in_any_pieces(before + "<a/>",
                       "f:5: malformed XML: Start-end tags mismatch; is the file truncated?");
}

TEST(ReadAhead, StopsItsThreadWhenTheUserFails) {
  int made = 0;
  const auto make = [&](int& piece) {
    piece = made++;
    return true;
  };
  const auto use = [](int piece) {
    if (piece == 100) {
      throw InputError("enough");
    }
  };
  EXPECT_EQ(refusal([&] { read_ahead<int>(make, use); }), "enough");
  EXPECT_LT(made, 110);
}

}  // namespace
}  // namespace echelon::test
