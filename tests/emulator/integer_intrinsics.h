// CUDA's bit and DPX intrinsics. As on the card, 16-bit sums wrap.
#ifndef EMULATOR_INTEGER_INTRINSICS_H
#define EMULATOR_INTEGER_INTRINSICS_H

#include <cstdint>
#include <cstring>

namespace emulator
{

using halves = int16_t __attribute__((vector_size(4)));
using unsigned_halves = uint16_t __attribute__((vector_size(4)));

template <class To, class From>
To bits_as(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

} // namespace emulator

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
inline unsigned __float_as_uint(float value)
{
    return emulator::bits_as<unsigned>(value);
}

inline long long __double_as_longlong(double value)
{
    return emulator::bits_as<long long>(value);
}

inline double __longlong_as_double(long long bits)
{
    return emulator::bits_as<double>(bits);
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}

inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}

inline int __clz(int bits)
{
    return bits == 0 ? 32 : __builtin_clz(static_cast<unsigned>(bits));
}

// PTX's prmt: each nibble of the selector names one of the eight bytes, or with 8 added its sign.
inline unsigned permute(unsigned low, unsigned high, unsigned selector)
{
    const uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (unsigned k = 0; k < 4; k++) {
        const unsigned nibble = selector >> 4 * k;
        const auto byte = static_cast<unsigned>(bytes >> 8 * (nibble & 7) & 0xff);
        result |= ((nibble & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * k;
    }
    return result;
}

inline unsigned __vadd2(unsigned a, unsigned b)
{
    using namespace emulator;
    return bits_as<unsigned>(bits_as<unsigned_halves>(a) + bits_as<unsigned_halves>(b));
}

inline unsigned __vmaxs2(unsigned a, unsigned b)
{
    using namespace emulator;
    const auto x = bits_as<halves>(a);
    const auto y = bits_as<halves>(b);
    return bits_as<unsigned>(x > y ? x : y);
}

inline unsigned __vimax3_s16x2(unsigned a, unsigned b, unsigned c)
{
    return __vmaxs2(__vmaxs2(a, b), c);
}

inline unsigned __vimax3_s16x2_relu(unsigned a, unsigned b, unsigned c)
{
    return __vmaxs2(__vimax3_s16x2(a, b, c), 0);
}

inline unsigned __viaddmax_s16x2(unsigned a, unsigned b, unsigned c)
{
    return __vmaxs2(__vadd2(a, b), c);
}

inline unsigned __viaddmax_s16x2_relu(unsigned a, unsigned b, unsigned c)
{
    return __vmaxs2(__viaddmax_s16x2(a, b, c), 0);
}

inline int __vimax3_s32(int a, int b, int c)
{
    const int larger = a > b ? a : b;
    return larger > c ? larger : c;
}

inline int __viaddmax_s32(int a, int b, int c)
{
    return __vimax3_s32(static_cast<int>(static_cast<unsigned>(a) + static_cast<unsigned>(b)), c,
                        c);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

#endif
