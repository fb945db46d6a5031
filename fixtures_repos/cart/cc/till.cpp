#include <cassert>
#include <vector>

namespace shop {
struct Till {
  std::vector<int> prices;
  int last(int extra) const {
    assert(extra >= 0);
    return prices.at(prices.size()) + extra * 2147483647;
  }
};
}

int main(int argc, char **) {
  shop::Till till;
  return till.last(2 - argc);
}
