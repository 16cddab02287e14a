// Compiles to much debug information, runs briefly, and keeps what it allocates.
#include <map>
#include <regex>
#include <string>

extern "C" int unit() {
  auto &seen = *new std::map<std::string, int>;
  auto &word = *new std::regex("[a-z]+[0-9]*");
  std::string text = "one2 three four56";
  for (std::sregex_iterator at(text.begin(), text.end(), word), end; at != end; ++at) seen[at->str()]++;
  return static_cast<int>(seen.size());
}
