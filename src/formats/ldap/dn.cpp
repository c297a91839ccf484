#include "formats/ldap/dn.hpp"

#include <algorithm>
#include <cstdint>
#include <cwchar>
#include <memory>

#include <fmt/core.h>
#include <ldap.h>
#include <ldap_utf8.h>

#include "formats/ldap/schema.hpp"
#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon::ldap {
namespace {

// slapd's database takes an RDN of about 240 bytes, and escaping may triple a value.
constexpr std::size_t kLongestLabel = 60;
// Normalized, it is 33 bytes long, so that a label full of them would not fit.
constexpr wchar_t kLongestLigature = 0xfdfa;

std::string with_single_spaces(std::string_view text) {
  std::string result;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) {
      result.append(result.empty() ? "" : " ").append(word);
    }
  }
  return result;
}

/// As much of a name as an RDN can hold: short, valid UTF-8, and without control characters.
std::string label_for(const std::string& name) {
  std::string label;
  for (std::size_t at = 0; at < name.size();) {
    wchar_t character = 0;
    const int length = ldap_x_utf8_to_wc(&character, &name[at]);
    const bool is_text =
        length > 0 && character >= ' ' && character != 0x7f && character != kLongestLigature;
    const std::string piece = is_text ? name.substr(at, static_cast<std::size_t>(length)) : "?";
    if (label.size() + piece.size() > kLongestLabel) {
      break;
    }
    label += piece;
    at += piece.size();
  }
  label = with_single_spaces(label);
  return label.empty() ? "?" : label;
}

// FNV-1a.
std::uint32_t hash_of_name(std::string_view name) {
  std::uint32_t hash = 0x811c9dc5U;
  for (const char c : name) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x01000193U;
  }
  return hash;
}

}  // namespace

std::vector<Rdn> parse_dn(const std::string& text) {
  LDAPDN parsed = nullptr;
  const int result = ldap_str2dn(text.c_str(), &parsed, LDAP_DN_FORMAT_LDAPV3);
  const std::unique_ptr<LDAPRDN, void (*)(LDAPDN)> owner(parsed, ldap_dnfree);
  if (result != LDAP_SUCCESS || parsed == nullptr) {
    throw InputError(fmt::format(
        "{} is not a distinguished name, such as ou=grid,dc=example,dc=org", in_quotes(text)));
  }
  std::vector<Rdn> rdns;
  for (const LDAPRDN* rdn = parsed; *rdn != nullptr; ++rdn) {
    rdns.emplace_back();
    for (LDAPAVA* const* part = *rdn; *part != nullptr; ++part) {
      rdns.back().push_back({{(*part)->la_attr.bv_val, (*part)->la_attr.bv_len},
                             {(*part)->la_value.bv_val, (*part)->la_value.bv_len}});
    }
  }
  return rdns;
}

std::string rdn_text(const Rdn& rdn) {
  std::string text;
  for (NamePart part : rdn) {
    LDAPAVA pair{{part.type.size(), part.type.data()},
                 {part.value.size(), part.value.data()},
                 LDAP_AVA_STRING,
                 nullptr};
    std::vector<LDAPAVA*> pairs{&pair, nullptr};
    char* escaped = nullptr;
    const int result = ldap_rdn2str(pairs.data(), &escaped, LDAP_DN_FORMAT_LDAPV3);
    const std::unique_ptr<char, void (*)(void*)> owner(escaped, ldap_memfree);
    if (result != LDAP_SUCCESS) {
      throw InputError(in_quotes(part.value) + " cannot be part of a distinguished name");
    }
    text.append(text.empty() ? "" : "+").append(escaped);
  }
  return text;
}

std::string folded_rdn(Rdn rdn) {
  for (NamePart& part : rdn) {
    part = {lower_case(part.type), lower_case(with_single_spaces(part.value))};
  }
  std::ranges::sort(rdn, {}, &NamePart::type);
  return rdn_text(rdn);
}

Rdn SiblingNames::add(std::string_view type, std::string_view name) {
  Rdn rdn{{std::string(type), label_for(std::string(name))}};
  const bool is_plain = rdn.front().value == name &&
                        std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
  if (is_plain && taken_.insert(folded_rdn(rdn)).second) {
    return rdn;
  }
  for (std::uint32_t hash = hash_of_name(name);; ++hash) {
    if (const std::string tag = fmt::format("{:08x}", hash); taken_.insert(tag).second) {
      rdn.push_back({std::string(types::kTag), tag});
      return rdn;
    }
  }
}

}  // namespace echelon::ldap
