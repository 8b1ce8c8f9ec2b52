// The query profile (Rognes and Seeberg): each target letter's score against each of a warp's rows.
//
//   [letter][half][piece][lane] -> the scores of up to 16 of that lane's rows
//
// A lane reads only what it wrote, from banks of its own whatever the letter.
#ifndef CUDA_PROFILE_CUH
#define CUDA_PROFILE_CUH

#include "lane.cuh"

template <class Math, int R>
class Profile
{
    static constexpr int ROWS_PER_WORD = 4 / sizeof(typename Math::Stored);
    static constexpr int WORDS = R / ROWS_PER_WORD;
    static constexpr int PIECE_WORDS = WORDS <= 2 ? WORDS : 4;
    static constexpr int PIECES = (WORDS + PIECE_WORDS - 1) / PIECE_WORDS;
    static constexpr int PIECE_STRIDE = WARP * PIECE_WORDS * 4;
    static constexpr int HALF_STRIDE = PIECES * PIECE_STRIDE;

    struct alignas(PIECE_WORDS * 4) Piece {
        word words[PIECE_WORDS];
    };

    unsigned char *own;

    __device__ Piece &piece(int offset, int half, int index) const
    {
        return *reinterpret_cast<Piece *>(own + offset + half * HALF_STRIDE + index * PIECE_STRIDE);
    }

    static __device__ word pack(const int32_t *scores, const int *codes)
    {
        if constexpr (Math::PACKED)
            return permute(permute(scores[codes[0]], scores[codes[1]], 0x40),
                           permute(scores[codes[2]], scores[codes[3]], 0x40), 0x5410);
        else
            return scores[codes[0]];
    }

public:
    // One column's scores.
    struct Scores {
        Piece pieces[Math::HALVES][PIECES];

        __device__ word operator[](int row) const
        {
            const int index = row / ROWS_PER_WORD;
            const word low = pieces[0][index / PIECE_WORDS].words[index % PIECE_WORDS];
            const word high =
                pieces[Math::HALVES - 1][index / PIECE_WORDS].words[index % PIECE_WORDS];
            // One byte of each word, widened by its sign.
            return Math::PACKED ? permute(low, high, 0xc480 + 0x1111 * (row % 4)) : low;
        }
    };

    __device__ explicit Profile(unsigned char *memory) : own(memory + lane_index() * sizeof(Piece))
    {
    }

    static __device__ int offset_of(int letter) { return letter * Math::HALVES * HALF_STRIDE; }

    // `first` is the index in the query of the lane's first row, negative in the padding.
    __device__ void build(int half, const device_scheme &scheme, const uint8_t *query,
                          int first) const
    {
        int codes[R];
#pragma unroll
        for (int r = 0; r < R; r++)
            codes[r] = first + r >= 0 ? query[first + r] : scheme.padding;
#pragma unroll 1
        for (int letter = 0; letter <= scheme.padding; letter++) {
            Piece built[PIECES] = {};
#pragma unroll
            for (int k = 0; k < WORDS; k++)
                built[k / PIECE_WORDS].words[k % PIECE_WORDS] =
                    pack(scheme.table + letter * SCHEME_CODES, codes + k * ROWS_PER_WORD);
#pragma unroll
            for (int k = 0; k < PIECES; k++)
                piece(offset_of(letter), half, k) = built[k];
        }
    }

    __device__ Scores load(int low_offset, int high_offset) const
    {
        Scores scores;
#pragma unroll
        for (int k = 0; k < PIECES; k++) {
            scores.pieces[0][k] = piece(low_offset, 0, k);
            if constexpr (Math::PACKED)
                scores.pieces[1][k] = piece(high_offset, 1, k);
        }
        return scores;
    }
};

#endif
