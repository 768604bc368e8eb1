/* Template containers and algorithms */
#include <algorithm>
#include <map>
#include <vector>

void kernel(void) {
    std::vector<uint32_t> keys(128);
    std::map<uint32_t, long> counts;
    for (auto &key : keys)
        counts[key = random_below(64)]++;
    std::sort(keys.begin(), keys.end());
    for (const auto &entry : counts) {
        auto range = std::equal_range(keys.begin(), keys.end(), entry.first);
        CHECK(range.second - range.first == entry.second);
    }
}
