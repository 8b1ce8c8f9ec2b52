// The query profile (Rognes and Seeberg): each target letter's score against each of a warp's rows.
//
//   [letter][half][eight lanes][piece][lane of the eight] -> the scores of up to 16 of its rows
//
// A lane reads from banks of its own, whatever the letter. Where all groups of a warp have the same
// query in both halves, one group's low half is all that is stored.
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
    static constexpr int OCTET = 8;

    struct alignas(PIECE_WORDS * 4) Piece {
        word words[PIECE_WORDS];
    };

    static constexpr int LANE_BYTES = PIECES * sizeof(Piece);
    unsigned char *own;
    const int half_stride, letter_stride;

    __device__ Profile(unsigned char *memory, int place, int half_stride, int letter_stride)
        : own(kept_in_register(memory + place / OCTET * OCTET * LANE_BYTES +
                               place % OCTET * sizeof(Piece))),
          half_stride(half_stride), letter_stride(letter_stride)
    {
    }

    __device__ Piece &piece(int offset, int index) const
    {
        return reinterpret_cast<Piece *>(own + offset)[index * OCTET];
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

    // `sharers` is the lanes of a group if the groups share a query, or else 0.
    __device__ explicit Profile(unsigned char *memory, int sharers = 0)
        : Profile(memory, lane_index() & (sharers - 1), sharers != 0 ? 0 : WARP * LANE_BYTES,
                  (sharers != 0 ? sharers : Math::HALVES * WARP) * LANE_BYTES)
    {
    }

    __device__ int offset_of(int letter, int half = 0) const
    {
        return letter * letter_stride + half * half_stride;
    }

    // `first` is the index in the query of the lane's first row, negative in the padding. Lanes
    // that share their rows each take every `letter_step`th letter.
    __device__ void build(int half, const int32_t *table, int padding, const uint8_t *query,
                          int first, int first_letter = 0, int letter_step = 1) const
    {
        int codes[R];
#pragma unroll
        for (int r = 0; r < R; r++)
            codes[r] = first + r >= 0 ? query[first + r] : padding;
#pragma unroll 1
        for (int letter = first_letter; letter <= padding; letter += letter_step) {
            Piece built[PIECES] = {};
#pragma unroll
            for (int k = 0; k < WORDS; k++)
                built[k / PIECE_WORDS].words[k % PIECE_WORDS] =
                    pack(table + letter * SCHEME_CODES, codes + k * ROWS_PER_WORD);
#pragma unroll
            for (int k = 0; k < PIECES; k++)
                piece(offset_of(letter, half), k) = built[k];
        }
    }

    __device__ Scores load(int low_offset, int high_offset) const
    {
        Scores scores;
#pragma unroll
        for (int k = 0; k < PIECES; k++) {
            scores.pieces[0][k] = piece(low_offset, k);
            if constexpr (Math::PACKED)
                scores.pieces[1][k] = piece(high_offset, k);
        }
        return scores;
    }
};

#endif
