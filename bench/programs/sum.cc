// Compiling this is the work that Callgrind and Massif record.
#include <vector>
int sum(std::vector<int>& v, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) v.push_back(i * i);
  for (int x : v) s += x;
  return s;
}
