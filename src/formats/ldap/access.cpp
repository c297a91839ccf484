#include "formats/ldap/access.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <ldap.h>

#include "formats/ldap/dn.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"
#include "io/input_guard.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon::ldap {
namespace {

constexpr std::string_view kUrlForm = "ldap://HOST[:PORT]/BASE-DN, or the same with ldaps";

std::string from_environment(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value == nullptr ? "" : value;
}

/// A flag's value, or else that of the variable named after it.
struct Choice {
  Choice(const AccessFlags& flags, std::string_view flag) : origin(flag) {
    if (const auto given = flags.find(flag); given != flags.end()) {
      text = given->second;
      is_flag = true;
      return;
    }
    origin = "ECHELON_LDAP";
    for (const char c : flag.substr(1)) {
      origin += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    }
    text = from_environment(origin);
  }

  bool is_on() const {
    if (!text.empty() && text != "0" && text != "1") {
      refuse(origin, kWholeFile, "expected 1 or 0, not " + in_quotes(text));
    }
    return is_flag || text == "1";
  }

  std::string origin;
  std::string text;
  bool is_flag = false;
};

bool is_loopback(const std::string& host) {
  in_addr address{};
  return lower_case(host) == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24U == 127);
}

/// Returns the host.
std::string read_url(Access& access) {
  const std::string& url = access.url;
  refuse_url_extras(url);
  LDAPURLDesc* parts = nullptr;
  const int result = ldap_url_parse(url.c_str(), &parts);
  const std::unique_ptr<LDAPURLDesc, void (*)(LDAPURLDesc*)> owner(parts, ldap_free_urldesc);
  const auto text_of = [](const char* part) { return std::string(part == nullptr ? "" : part); };
  if (result != LDAP_URL_SUCCESS || !is_url(url) || text_of(parts->lud_scheme) == "ldapi" ||
      parts->lud_port < 1 || parts->lud_port > 65535) {
    refuse(url, kWholeFile, fmt::format("expected {}", kUrlForm));
  }
  std::string host = text_of(parts->lud_host);
  // libldap would take no host as a default one, and a comma or a space as a list of them.
  if (host.empty() || !std::ranges::all_of(host, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || c == ':';
      })) {
    refuse(url, kWholeFile, fmt::format("the URL must name one server: {}", kUrlForm));
  }
  access.base = text_of(parts->lud_dn);
  if (access.base.empty() || url.find("%00") != std::string::npos) {
    refuse(url, kWholeFile, fmt::format("the URL must name a base DN: {}", kUrlForm));
  }
  parse_dn(access.base);
  access.server = fmt::format(
      "{}:{}", host.find(':') == std::string::npos ? host : '[' + host + ']', parts->lud_port);
  access.security = text_of(parts->lud_scheme) == "ldaps" ? Security::kTls : Security::kNone;
  return host;
}

std::string read_password(const Choice& file) {
  if (file.text.empty()) {
    return from_environment("ECHELON_LDAP_PASSWORD");
  }
  try {
    const InputFile input(file.text);
    const std::string_view content = input.peek();
    return std::string(content.substr(0, content.find_last_not_of("\r\n") + 1));
  } catch (const InputError& error) {
    // Without the path, which by a slip may be the password itself.
    std::string_view message = error.what();
    message = message.substr(0, message.rfind("; did you mean"));
    refuse(file.origin, kWholeFile, message.substr(printable(file.text).size() + 2));
  }
}

void read_identity(Access& access, const AccessFlags& flags) {
  access.bind_dn = Choice(flags, "--bind-dn").text;
  access.password = read_password(Choice(flags, "--password-file"));
  if (access.bind_dn.empty() && !access.password.empty()) {
    throw InputError(
        "a password needs a bind DN: set ECHELON_LDAP_BIND_DN, or give publish --bind-dn");
  }
  // A server may take a name without a password as an anonymous bind.
  if (!access.bind_dn.empty() && access.password.empty()) {
    throw InputError(
        "a bind DN needs a password that is not empty: set ECHELON_LDAP_PASSWORD or "
        "ECHELON_LDAP_PASSWORD_FILE, or give publish --password-file");
  }
}

}  // namespace

bool is_url(std::string_view text) {
  const std::string start = lower_case(text.substr(0, std::string_view("ldaps://").size()));
  return start.starts_with("ldap://") || start == "ldaps://" || start == "ldapi://";
}

void refuse_url_extras(std::string_view url) {
  // Such a URL is not repeated, since it may hold a password.
  if (url.find_first_of("@?") != std::string_view::npos) {
    throw InputError(fmt::format(
        "an LDAP URL takes no user, password, filter or extension: write {}, with %40 for '@' and "
        "%3F for '?' in the base DN",
        kUrlForm));
  }
}

Access::Access(std::string given_url, const AccessFlags& flags)
    : url(std::move(given_url)), ca_file(Choice(flags, "--ca-file").text) {
  const std::string host = read_url(*this);
  InputGuard::note_input(ca_file);  // libldap reads it.
  if (Choice(flags, "--starttls").is_on() && security == Security::kNone) {
    security = Security::kStartTls;
  }
  if (security == Security::kNone && flags.contains("--ca-file")) {
    throw InputError("--ca-file needs an ldaps:// URL or --starttls");
  }
  if (const Choice limit(flags, "--timeout"); limit.is_flag || !limit.text.empty()) {
    timeout = parse_time(limit.text).value_or(Seconds());
    if (timeout < Seconds(0.001) || timeout > Seconds(86400)) {
      refuse(limit.origin, kWholeFile,
             "expected a time from 1ms to 1d, not " + in_quotes(limit.text));
    }
  }
  read_identity(*this, flags);
  if (!Choice(flags, "--allow-plaintext").is_on() && !password.empty() &&
      security == Security::kNone && !is_loopback(host)) {
    refuse(url, kWholeFile,
           "the password would cross the network unencrypted: use ldaps://, or set "
           "ECHELON_LDAP_STARTTLS=1, or else ECHELON_LDAP_ALLOW_PLAINTEXT=1");
  }
}

}  // namespace echelon::ldap
