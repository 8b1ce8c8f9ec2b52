/* Myers' recurrence, for words of any width in the lanes of a vector.
 * One step is a long chain of dependent operations, so both kernels run several chains at once. */
#include "cpu/kernels/simd.h"

typedef uint16_t scan_bits __attribute__((vector_size(VECTOR)));
typedef int16_t scan_edits __attribute__((vector_size(VECTOR)));
typedef uint32_t strip_bits __attribute__((vector_size(VECTOR), may_alias));

/* a | ~(b | c), and `fresh` in the lanes where `one` equals `other`, whose bits in `old` are 0. GCC
 * does not find the single instructions. */
#ifdef SIMD_AVX512
#define OR_NEITHER(a, b, c) _mm512_ternarylogic_epi32((vec)(a), (vec)(b), (vec)(c), 0xf1)
#define WHERE_EQUAL(one, other, fresh, old) \
    _mm512_mask_mov_epi32(old, _mm512_cmpeq_epi32_mask((vec)(one), vec_splat(4, other)), fresh)
#else
#define OR_NEITHER(a, b, c) ((a) | ~((b) | (c)))
#define WHERE_EQUAL(one, other, fresh, old) ((old) | ((fresh) & (vec)((one) == (uint32_t)(other))))
#endif

/* Takes a word one column on. `rises` and `falls` mark the rows that cost one more and one less
 * than the row above, and `rise_in` and `fall_in` tell the same across the row above the word. This
 * declares `rises_across`, `falls_across` and `level`, the rows whose diagonal surely stays so. */
#define MYERS_STEP(bits, matches, rises, falls, rise_in, fall_in)                            \
    const bits seeds = (matches) | (fall_in), sum = (seeds & (rises)) + (rises);             \
    const bits level = seeds | (falls);                                                      \
    const bits rises_across = (bits)OR_NEITHER(falls, sum, seeds | (rises));                 \
    const bits falls_across = (rises) & (seeds | ~sum);                                      \
    (rises) = (bits)OR_NEITHER((falls_across + falls_across) | (fall_in), level | (rise_in), \
                               rises_across + rises_across);                                 \
    (falls) = ((rises_across + rises_across) | (rise_in)) & level

enum { CHAINS = BLOCK / 2, CODES_PER_PICK = 8 };

INLINE scan_bits matches_of(const scan_word *word, int picks, vec letters)
{
    const uint8_t *entries = (const uint8_t *)word->matches;
    if (picks == 1)
        return (scan_bits)vec_pick(vec_table(entries), letters);
    const vec bias = vec_splat(1, 0x70); /* makes an index above 15 negative */
    vec found = vec_splat(1, 0);
    for (int part = 0; part < 16 * picks; part += 16)
        found |= vec_pick(vec_table(entries + part),
                          vec_plus(1, letters ^ vec_splat(1, part), bias) ^ bias);
    return (scan_bits)found;
}

/* Takes a word through the stretch after `column`, and puts its last row, capped at most + 1, in
 * place of the row above it. Returns whether any of that is below the cap. */
INLINE bool scan_stretch(const edit_scan *self, int32_t index, int32_t column, bool first,
                         int picks, scan_edits *row)
{
    scan_word *word = self->words + index;
    const scan_bits top_bit =
                        (scan_bits)vec_splat(2, 1 << MAX((index + 1) * SCAN_ROWS - self->rows, 0)),
                    none = {0};
    const scan_bits border = self->costs->free_start ? none : top_bit;
    const vec cap = vec_splat(2, self->most + 1), *text = (const vec *)self->text + column * CHAINS;
    scan_bits rises[CHAINS], falls[CHAINS];
    scan_edits above[CHAINS], bottom[CHAINS];
    memcpy(rises, word->rises, sizeof rises), memcpy(falls, word->falls, sizeof falls);
    memcpy(above, word->above, sizeof above), memcpy(bottom, word->bottom, sizeof bottom);
    vec least = cap;
    for (int step = 0; step < SCAN_COLUMNS; step++, text += CHAINS, row += CHAINS) {
        vec lowest = cap;
        UNROLL(4)
        for (int k = 0; k < CHAINS; k++) {
            const scan_bits rise =
                first ? border : (scan_bits)((above[k] - row[k]) >> 15) & top_bit;
            const scan_bits fall = first ? none : (scan_bits)((row[k] - above[k]) >> 15) & top_bit;
            MYERS_STEP(scan_bits, matches_of(word, picks, text[k]), rises[k], falls[k], rise, fall);
            above[k] = first ? above[k] : row[k];
            bottom[k] += (scan_edits)((rises_across >> 15) - (falls_across >> 15));
            row[k] = (scan_edits)vec_min(2, (vec)bottom[k], cap);
            lowest = k ? vec_min(2, lowest, (vec)row[k]) : (vec)row[k];
        }
        least = vec_min(2, least, lowest);
    }
    memcpy(word->rises, rises, sizeof rises), memcpy(word->falls, falls, sizeof falls);
    memcpy(word->above, above, sizeof above), memcpy(word->bottom, bottom, sizeof bottom);
    return vec_any_greater(2, cap, least);
}

/* A word that is not full has its rows in the highest bits, and the others never change. */
static void start_word(const edit_scan *self, int32_t index)
{
    scan_word *word = self->words + index;
    const int32_t top = index * SCAN_ROWS, rows = MIN(self->rows - top, SCAN_ROWS);
    const int32_t above = MIN(top, self->most + 1);
    memset(word->matches, 0, sizeof word->matches);
    for (int32_t row = 0; row < rows; row++)
        for (uint32_t left = self->costs->matches[self->query[top + row]]; left; left &= left - 1)
            word->matches[__builtin_ctz(left) + 1] |= (uint16_t)(1U << (SCAN_ROWS - rows + row));
    for (int k = 0; k < CHAINS; k++) {
        ((vec *)word->rises)[k] = vec_splat(2, -1), ((vec *)word->falls)[k] = vec_splat(2, 0);
        ((vec *)word->above)[k] = vec_splat(2, above);
        ((vec *)word->bottom)[k] = vec_splat(2, above + rows);
    }
    word->live_until = above <= self->most ? SCAN_ROWS + self->most : 0;
}

/* Takes each lane's ends from the last row of the stretch after `column`. Past a lane's letters,
 * that row is never lower than at the last of them. */
INLINE void take_ends(edit_scan *self, int32_t column, const scan_edits *row)
{
    for (int k = 0; k < CHAINS; k++) {
        const scan_edits first_end =
            self->costs->free_end ? (scan_edits){0} : (scan_edits)((vec *)self->lengths)[k];
        vec least = ((vec *)self->edits)[k];
        for (int step = 0; step < SCAN_COLUMNS; step++)
            least = vec_min(
                2, least,
                (vec)(row[step * CHAINS + k] |
                      (scan_edits)((scan_bits)(first_end > (int16_t)(column + step + 1)) >> 1)));
        ((vec *)self->edits)[k] = least;
    }
}

/* Ukkonen's cut-off, word by word. A path of interest leaves a word within SCAN_ROWS + most columns
 * of entering it. After that the word is passed over: what enters it and what leaves it are then
 * both the cap, and its state is as good as any later one. */
INLINE void scan(edit_scan *self, int32_t words, int picks)
{
    scan_edits row[SCAN_COLUMNS * CHAINS];
    for (int32_t column = 0; column < self->columns; column += SCAN_COLUMNS) {
        bool live = scan_stretch(self, 0, column, true, picks, row);
        for (int32_t index = 1; index < words; index++) {
            if (live)
                self->words[index].live_until = column + SCAN_COLUMNS + SCAN_ROWS + self->most;
            if (column < self->words[index].live_until)
                live = scan_stretch(self, index, column, false, picks, row);
        }
        if (live)
            take_ends(self, column, row);
    }
}

void KERNEL(scan_edits)(edit_scan *self)
{
    const int32_t words = DIVIDE_UP(self->rows, SCAN_ROWS),
                  picks = self->codes / CODES_PER_PICK + 1;
    for (int32_t index = 0; index < words; index++)
        start_word(self, index);
    for (int k = 0; k < CHAINS; k++)
        ((vec *)self->edits)[k] = vec_splat(2, self->costs->free_end ? self->rows : self->most + 1);
    if (picks == 1)
        scan(self, words, 1);
    else
        scan(self, words, picks);
}

enum { STRIP_WORDS = STRIP_CHAINS * VECTOR / 4 };

/* Hands each word what the word above holds. */
INLINE void pass_down(strip_bits held[STRIP_CHAINS], int32_t first)
{
    const vec last = (vec)held[STRIP_CHAINS - 1];
    for (int k = STRIP_CHAINS - 1; k > 0; k--)
        held[k] = held[k - 1];
    held[0] = (strip_bits)vec_shift(last, vec_splat(4, first), 4);
}

/* Until its first letter comes, a word matches nothing and so stays as it is. */
INLINE int32_t fill_strip(const edit_strip *self, int32_t codes, bool keeps)
{
    const int32_t last = (self->rows - 1) / STRIP_ROWS, bit = (self->rows - 1) % STRIP_ROWS;
    const int32_t place = strip_place(last, STRIP_WORDS), columns = self->columns;
    const uint8_t *target = self->target;
    int8_t *steps = self->steps;
    strip_bits rises[STRIP_CHAINS], falls[STRIP_CHAINS], letters[STRIP_CHAINS];
    strip_bits rise[STRIP_CHAINS] = {0}, fall[STRIP_CHAINS] = {0};
    strip_bits latest[STRIP_PLANES * STRIP_CHAINS], *kept = keeps ? (void *)self->kept : latest;
    for (int k = 0; k < STRIP_CHAINS; k++)
        falls[k] = ~(rises[k] = letters[k] = (strip_bits)vec_splat(4, -1));
    int32_t total = 0;
    for (int32_t step = 0; step < columns + last; step++) {
        pass_down(letters, target[step]);
        pass_down(rise, steps[step] > 0);
        pass_down(fall, steps[step] < 0);
        UNROLL(4)
        for (int k = 0; k < STRIP_CHAINS; k++) {
            vec matches = vec_splat(4, 0);
            UNROLL(4)
            for (int32_t code = 0; code < codes; code++)
                matches =
                    WHERE_EQUAL(letters[k], code, ((const vec *)self->matches[code])[k], matches);
            MYERS_STEP(strip_bits, (strip_bits)matches, rises[k], falls[k], rise[k], fall[k]);
            rise[k] = rises_across >> 31, fall[k] = falls_across >> 31;
            kept[RISES_ACROSS * STRIP_CHAINS + k] = rises_across;
            kept[FALLS_ACROSS * STRIP_CHAINS + k] = falls_across;
            if (keeps) {
                kept[RISES_DOWN * STRIP_CHAINS + k] = rises[k];
                kept[SAME_DIAGONALLY * STRIP_CHAINS + k] = level | (falls_across + falls_across);
            }
        }
        if (keeps) {
            kept += STRIP_PLANES * STRIP_CHAINS;
        } else if (step >= last) {
            const lane_32 *across = (const lane_32 *)latest + place;
            const int32_t change = (across[0] >> bit & 1) - (across[STRIP_WORDS] >> bit & 1);
            steps[step - last] = (int8_t)change;
            total += change;
        }
    }
    return total;
}

int32_t KERNEL(fill_edit_strip)(const edit_strip *self)
{
    if (self->codes <= 4)
        return self->kept ? fill_strip(self, 4, true) : fill_strip(self, 4, false);
    return fill_strip(self, self->codes, self->kept != NULL);
}
