/* From a query's seeds to its parts, each of which lies in order on one strand of a contig.
 *
 * The best path along the query may jump anywhere, and so gives every stretch its best place. It is
 * cut into pieces that keep near one diagonal. The best chain of pieces, with gaps of any size, is
 * taken; the others lose the letters that it speaks for; and so on. A chain is one part, unless
 * another lies in a gap of it. No two parts share a letter of the query or of a contig.
 *
 *     query       AAAAAA bbbb CCCCCC DDD EEEEEE        b is inverted, and D a second copy of A
 *     reference   AAAAAA BBBB CCCCCC     EEEEEE        one chain, ACE, with an event in each gap
 */
#include "variants/placing.h"

/* Scores are in half bits of evidence against chance. */
enum { MATCH = 4, SURE_PIECE = 200 /* letters */, SURE_SCORE = MATCH * SURE_PIECE };
enum { NONE = -1, LOOKBACK = 128, MOST_WRONG = 20 };

/* A seed, and later a piece. */
typedef struct node {
    segment area;
    int64_t score;
    size_t first, end; /* a piece's seeds in the path */
    enum { FREE, TAKEN, DROPPED } state;
    int64_t total; /* of the best chain that ends here */
    ptrdiff_t previous, next;
} node;

typedef struct chainer {
    placing *result;
    node *nodes;
    ptrdiff_t count;
    segment *path;
    int64_t least; /* a score that chance does not reach, and so the price of a jump */
} chainer;

static int64_t bits_of(int64_t count)
{
    return 63 - __builtin_clzll((uint64_t)count + 1);
}

static int64_t shift_between(segment a, segment b)
{
    return target_length(between(a, b)) - query_length(between(a, b));
}

/* Its length may be negative. */
static segment shortened(segment area, int64_t head, int64_t tail)
{
    area.query += head, area.query_end -= tail;
    area.target += head, area.target_end -= tail;
    return area;
}

static segment clipped(segment seed, segment box)
{
    const int64_t head = MAX(box.query - seed.query, box.target - seed.target);
    const int64_t tail = MAX(seed.query_end - box.query_end, seed.target_end - box.target_end);
    return shortened(seed, MAX(head, 0), MAX(tail, 0));
}

/* What b adds to a chain that ends with a, on the same strand; 0 or less if it cannot follow. A
 * longer gap costs more, since chance has more ways to fill it. */
static int64_t link_gain(segment a, segment b, int64_t score)
{
    const int64_t distance = MIN(b.query - a.query_end, b.target - a.target_end);
    const int64_t shift = shift_between(a, b), size = llabs(shift);
    const int64_t indel = size >= STRUCTURAL ? 8 * MATCH : 3 * MATCH;
    /* A long way on, a piece that is short beside the other is likelier a repeat than a flank. */
    const int64_t far =
        MIN(MAX(shift - LONGEST_SPELLED, 0) / 10,
            100 + MAX(target_length(a), target_length(b)) / 4 + MAX(shift, 0) / 1000);
    const int64_t price =
        3 * (bits_of(MAX(distance, 0)) + bits_of(size)) + (size ? indel : 0) + MATCH * far;
    return (distance < 0 ? score + score * distance / target_length(b) : score) - price;
}

static void offer(node *to, const node *nodes, ptrdiff_t from, int64_t gain)
{
    if (gain > 0 && nodes[from].total + gain > to->total) {
        to->total = nodes[from].total + gain;
        to->previous = from;
    }
}

/* ---- Pieces ---- */

static ptrdiff_t best_path(chainer *self, const segment_list *seeds)
{
    ptrdiff_t best = NONE;
    for (ptrdiff_t at = 0; at < (ptrdiff_t)seeds->count; at++) {
        const segment b = seeds->at[at];
        node *to = &self->nodes[at];
        const int64_t score = MATCH * target_length(b);
        *to = (node){.total = score, .previous = NONE};
        for (ptrdiff_t from = at - 1; from >= MAX(at - LOOKBACK, 0); from--) {
            const segment a = seeds->at[from];
            if (same_strand(a, b) && self->nodes[from].total + score > to->total)
                offer(to, self->nodes, from, link_gain(a, b, score));
        }
        if (best != NONE)
            offer(to, self->nodes, best,
                  MATCH * (b.query_end - MAX(b.query, seeds->at[best].query_end)) - self->least);
        best = best == NONE || to->total > self->nodes[best].total ? at : best;
    }
    return best;
}

static void find_pieces(chainer *self, const segment_list *seeds)
{
    size_t first = seeds->count;
    for (ptrdiff_t at = best_path(self, seeds); at != NONE; at = self->nodes[at].previous)
        self->path[--first] = seeds->at[at];
    node *piece = NULL;
    for (size_t at = first; at < seeds->count; at++) {
        const segment seed = self->path[at];
        if (!piece || !same_strand(piece->area, seed) ||
            seed.target_end <= piece->area.target_end ||
            llabs(shift_between(piece->area, seed)) >= STRUCTURAL) {
            piece = &self->nodes[self->count++];
            *piece = (node){seed, MATCH * target_length(seed), .first = at};
        } else {
            piece->score += MATCH * (seed.query_end - MAX(seed.query, piece->area.query_end));
        }
        piece->area.query_end = seed.query_end;
        piece->area.target_end = seed.target_end;
        piece->end = at + 1;
    }
}

/* A turn ends where a piece retraces the first one, once most of the circle lies behind. A few
 * shared letters beside a longer end without a place are only the edges of an insertion. */
static segment find_turn(const chainer *self)
{
    int64_t covered = 0;
    for (const node *piece = self->nodes; piece < self->nodes + self->count; piece++) {
        segment area = piece->area, turn = self->nodes->area;
        const int64_t left = self->result->length - area.query_end;
        const int64_t further = area.target_end - turn.target_end;
        const int64_t loose = MAX(turn.query, piece + 1 < self->nodes + self->count ? 0 : left);
        if (same_strand(area, turn) && turn.on->circular &&
            2 * (covered + turn.target - area.target) > turn.on->length &&
            area.target < turn.target + STRUCTURAL && further < SURE_PIECE &&
            MIN(-further, left) < SURE_PIECE &&
            area.target_end - turn.target >= MAX(loose, SURE_SEED)) {
            const segment *seed = &self->path[piece->first];
            while (seed->target_end <= turn.target)
                seed++;
            turn.query_end = seed->query + turn.target - seed->target;
            return turn;
        }
        covered += area.on == turn.on ? target_length(area) : 0;
    }
    return (segment){0};
}

/* Whether the letters from a piece to a near end of the query also fit in line with it, with few
 * differences and four in five alike all the way. They then prove no jump to another copy. */
static bool runs_on(const placing *self, segment area, bool to_the_start)
{
    area = turned(self, area);
    const bool back = to_the_start != area.reverse;
    const int64_t count = back ? area.query : self->length - area.query_end, step = back ? 1 : -1;
    const int64_t query = back ? 0 : self->length - 1, room = area.on->start + area.on->length;
    const int64_t target = back ? area.target - count : area.target_end + count - 1;
    const char *ours = self->strands[area.reverse], *theirs = area.on->letters;
    bool fits =
        count <= MIN(LONGEST_END, query_length(area)) && target >= area.on->start && target < room;
    for (int64_t at = 0, wrong = 0; fits && at < count; at++) {
        wrong += ours[query + at * step] != theirs[target + at * step];
        fits = wrong < MOST_WRONG && 5 * wrong <= MAX(at, MIN(count, SURE_SEED));
    }
    return fits;
}

/* Drops such ends, and each piece from the inside of a better one's letters: an extra copy. */
static void drop_copies(chainer *self)
{
    for (node *piece = self->nodes, *end = piece + self->count; piece < end; piece++) {
        const segment inside = shortened(piece->area, 1, 1);
        const bool first = runs_on(self->result, piece->area, true);
        const bool last = runs_on(self->result, piece->area, false);
        for (node *other = self->nodes; piece->state == FREE && other < end; other++) {
            const bool copy = shared_target(other->area, inside) == target_length(other->area);
            if (other->score < piece->score && (copy || (other < piece ? first : last)))
                other->state = DROPPED;
        }
    }
}

/* ---- Chains ---- */

static bool is_inverted_in(const node *piece, segment gap)
{
    return piece->state == FREE && piece->area.reverse != gap.reverse &&
           shared_query(piece->area, gap) > 0 &&
           2 * shared_target(piece->area, gap) > target_length(piece->area);
}

/* The last piece of the best chain, or of the best one that is inverted in a gap. A chain earns the
 * inversions in its own gaps, and passes no piece that is taken. Only a sure one breaks up a gap of
 * the first. */
static ptrdiff_t best_chain(chainer *self, const segment *gap)
{
    node *nodes = self->nodes;
    ptrdiff_t best = NONE;
    for (ptrdiff_t at = 0; at < self->count; at++) {
        node *to = &nodes[at];
        to->total = (gap ? is_inverted_in(to, *gap) : to->state == FREE) ? to->score : 0;
        if (to->total == 0)
            continue;
        to->previous = NONE;
        for (ptrdiff_t from = at - 1;
             from >= MAX(at - 2 * LOOKBACK, 0) && nodes[from].state != TAKEN; from--) {
            const segment a = nodes[from].area, b = to->area;
            int64_t gain =
                nodes[from].total > 0 && same_strand(a, b) ? link_gain(a, b, to->score) : 0;
            for (ptrdiff_t inner = from + 1; gain > 0 && inner < at; inner++)
                gain += is_inverted_in(&nodes[inner], between(a, b)) ? nodes[inner].score : 0;
            offer(to, nodes, from, gain);
        }
        const bool spanned = shared_target(to->area, self->result->best) > 0 && !gap;
        if (to->total >= (spanned ? SURE_SCORE : self->least) &&
            (best == NONE || to->total > nodes[best].total))
            best = at;
    }
    return best;
}

/* A piece keeps the longer of its ends that lie outside some letters. */
static void give_way(node *piece, int64_t before, int64_t after)
{
    const int64_t length = target_length(piece->area);
    piece->area =
        before < after ? shortened(piece->area, before, 0) : shortened(piece->area, 0, after);
    piece->score = piece->score * target_length(piece->area) / length;
    if (query_length(piece->area) <= 0 || target_length(piece->area) <= 0)
        piece->state = DROPPED;
}

/* Takes an area's letters from the free pieces. */
static void claim(chainer *self, segment area, bool in_query, bool in_contig)
{
    for (node *piece = self->nodes; piece < self->nodes + self->count; piece++) {
        const segment *own = &piece->area, taken = seen_from(area, own->reverse);
        if (piece->state == FREE && in_contig && shared_target(*own, taken) > 0)
            give_way(piece, taken.target_end - own->target, own->target_end - taken.target);
        if (piece->state == FREE && in_query && shared_query(*own, taken) > 0)
            give_way(piece, taken.query_end - own->query, own->query_end - taken.query);
    }
}

/* Takes a chain's pieces. Lists its seeds within a box, and the gaps from one corner to the other
 * that lie between the pieces. */
static adiag_status list_chain(chainer *self, ptrdiff_t last, segment box, segment_list *gaps,
                               adiag_error *error)
{
    node *nodes = self->nodes;
    ptrdiff_t first = NONE;
    for (ptrdiff_t at = last; at != NONE; first = at, at = nodes[at].previous)
        nodes[at].state = TAKEN, nodes[at].next = first;
    for (ptrdiff_t at = first; at != NONE; at = nodes[at].next) {
        const size_t listed = self->result->seeds.count;
        for (size_t index = nodes[at].first; index < nodes[at].end; index++) {
            const segment seed = clipped(clipped(self->path[index], nodes[at].area), box);
            if (target_length(seed) <= 0)
                continue;
            const segment gap = {box.query,   seed.query, box.target,
                                 seed.target, box.on,     box.reverse};
            if (self->result->seeds.count == listed)
                TRY(APPEND(*gaps, gap, error));
            TRY(APPEND(self->result->seeds, seed, error));
            box.query = seed.query_end, box.target = seed.target_end;
        }
        claim(self, nodes[at].area, true, true);
    }
    return APPEND(*gaps, box, error);
}

/* ---- Parts ---- */

static bool is_sure(const node *piece)
{
    return piece->state == FREE && piece->score >= SURE_SCORE;
}

/* Whether the query's letters in a gap are compared with their own places, and not spelled: if many
 * have one, or if a sure piece of them lies in a gap that the best chain has left open. */
static bool has_moved(const chainer *self, segment gap)
{
    int64_t placed = 0;
    for (const node *piece = self->nodes; piece < self->nodes + self->count; piece++) {
        const int64_t letters = piece->state == FREE ? shared_query(piece->area, gap) : 0;
        if (letters > 0 && is_sure(piece) && shared_target(piece->area, self->result->best) > 0)
            return true;
        placed += letters;
    }
    return placed > LONGEST_SPELLED;
}

/* Whether another part lies in a gap, or will. */
static bool is_occupied(const chainer *self, segment gap)
{
    for (const node *piece = self->nodes; piece < self->nodes + self->count; piece++)
        if (is_sure(piece) && shared_query(piece->area, gap) + shared_target(piece->area, gap) > 0)
            return self->result->disordered = true;
    for (size_t index = 0; index < self->result->parts.count; index++) {
        const query_part part = self->result->parts.at[index];
        if (!part.spelled && shared_query(part.area, gap) + shared_target(part.area, gap) > 0)
            return true;
    }
    return false;
}

static adiag_status add_part(chainer *self, query_part part, adiag_error *error)
{
    claim(self, part.area, true, true);
    return query_length(part.area) > 0 ? APPEND(self->result->parts, part, error) : ADIAG_OK;
}

static adiag_status take_chain(chainer *self, ptrdiff_t last, segment box, bool fills,
                               adiag_error *error);

/* An inversion is long, or most of its gap. Unless much else lies there too, it fills the gap,
 * which is first centred on it, since the seeds on one side may have stopped short. */
static adiag_status take_inversion(chainer *self, segment *gap, adiag_error *error)
{
    const ptrdiff_t last = best_chain(self, gap);
    if (last == NONE)
        return ADIAG_OK;
    placing *result = self->result;
    segment extent = self->nodes[last].area;
    for (ptrdiff_t at = last; at != NONE; at = self->nodes[at].previous)
        extent.query = self->nodes[at].area.query, extent.target = self->nodes[at].area.target;
    const int64_t length = target_length(extent),
                  size = MAX(query_length(*gap), target_length(*gap));
    const bool spelled = length <= LONGEST_SPELLED, fills = size - length <= LONGEST_SPELLED;
    if (spelled && 2 * length <= size)
        return ADIAG_OK;
    const segment inner = seen_from(extent, gap->reverse);
    const int64_t head = MAX(MIN(inner.query - gap->query, inner.target - gap->target), 0);
    const int64_t tail = MIN(gap->query_end - inner.query_end, gap->target_end - inner.target_end);
    const int64_t skew = spelled || result->disordered ? 0 : head - MAX(tail, 0);
    *gap = shortened(*gap, MAX(skew, 0), MAX(-skew, 0));
    const segment box = seen_from(*gap, extent.reverse);
    size_t part = result->parts.count;
    TRY(take_chain(self, last, box, fills, error));
    for (; part < result->parts.count; part++)
        result->parts.at[part].spelled |= spelled;
    result->disordered |= !fills;
    return spelled ? ADIAG_OK : APPEND(result->symbols, fills ? box : extent, error);
}

/* Short gaps of the contig, and gaps of the query that have not moved, are events whatever their
 * letters match elsewhere. The chain is cut at the gaps where something else still lies. */
static adiag_status cut_chain(chainer *self, query_part rest, segment *gaps, size_t count,
                              adiag_error *error)
{
    for (segment *gap = gaps; gap < gaps + count; gap++) {
        TRY(take_inversion(self, gap, error));
        claim(self, *gap, false, target_length(*gap) <= LONGEST_SPELLED);
    }
    for (const segment *gap = gaps; gap < gaps + count; gap++)
        claim(self, *gap, !has_moved(self, *gap), false);
    for (const segment *gap = gaps; gap < gaps + count; gap++) {
        if (!is_occupied(self, *gap))
            continue;
        query_part part = rest;
        while (rest.first < rest.end && self->result->seeds.at[rest.first].query < gap->query)
            rest.first++;
        part.end = rest.first, part.area.query_end = gap->query, part.area.target_end = gap->target;
        rest.area.query = gap->query_end, rest.area.target = gap->target_end;
        TRY(add_part(self, part, error));
    }
    return add_part(self, rest, error);
}

/* A chain that fills its box has a gap at each corner too. */
static adiag_status take_chain(chainer *self, ptrdiff_t last, segment box, bool fills,
                               adiag_error *error)
{
    const segment_list *seeds = &self->result->seeds;
    const size_t first = seeds->count, corners = fills ? 0 : 1;
    FREED_BY(list_free) segment_list gaps = {0};
    TRY(list_chain(self, last, box, &gaps, error));
    if (seeds->count == first)
        return ADIAG_OK;
    const segment area = fills ? box : between(gaps.at[0], gaps.at[gaps.count - 1]);
    TRY(cut_chain(self, (query_part){area, first, .end = seeds->count}, gaps.at + corners,
                  gaps.count - 2 * corners, error));
    if (first == 0)
        self->result->best = area;
    return ADIAG_OK;
}

/* Of all seeds, leaves those of the parts. The best chain spans both sequences if the query closes
 * a circle, or on a line in a global mode. */
adiag_status lay_out(placing *result, adiag_error *error)
{
    const int64_t chance = bits_of(result->length) + bits_of((int64_t)result->on->letters);
    chainer self = {result, .least = 2 * chance + MIN(result->length, 32)};
    FREED_BY(arena_free) arena memory = {0};
    TRY(TAKE(&memory, self.nodes, result->seeds.count, error));
    TRY(TAKE(&memory, self.path, result->seeds.count, error));
    find_pieces(&self, &result->seeds);
    result->seeds.count = result->symbols.count = result->parts.count = 0;
    result->best = (segment){0}, result->disordered = false;
    result->turn = find_turn(&self);
    drop_copies(&self);
    for (ptrdiff_t last; (last = best_chain(&self, NULL)) != NONE;) {
        const segment box = whole_box(result, self.nodes[last].area);
        const bool global = !result->owner->scoring->scheme.free_ends;
        const bool fills = box.on->circular ? result->rotation > 0 : global;
        result->disordered = result->parts.count > 0;
        TRY(take_chain(&self, last, box, fills && !result->disordered, error));
    }
    return ADIAG_OK;
}
