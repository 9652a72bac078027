/* The softmax of each row of a table, through the C++ header. */
#include <weft/weft.hpp>

#include <cstdio>

int main()
try {
    const double table[] = {1, 2, 3, 4, 4, 4};
    const weft::context context;
    const weft::array x = weft::wrap(context, {2, 3}, table);
    const weft::array e = exp(x - max(x, 1, true));
    const std::vector<double> shares = (e / sum(e, 1, true)).to_vector<double>();
    for (size_t at = 0; at < shares.size(); at += 3)
        std::printf("%.4f %.4f %.4f\n", shares[at], shares[at + 1], shares[at + 2]);
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
