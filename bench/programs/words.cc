// A unit that takes a compiler through much of its optimizer.
#include <algorithm>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

using Count = std::pair<std::string, int>;

std::vector<Count> commonest(const std::string& text, std::size_t most) {
  std::unordered_map<std::string, int> counts;
  std::istringstream words(text);
  for (std::string word; words >> word;) counts[word]++;
  std::vector<Count> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](const Count& a, const Count& b) { return b.second < a.second; });
  ranked.resize(std::min(most, ranked.size()));
  return ranked;
}
