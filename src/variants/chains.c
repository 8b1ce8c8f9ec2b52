#include "variants/chains.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

/* Scores are in half bits of evidence against chance. */
enum { MATCH = 4, NONE = -1, LOOKBACK = 128 };

/* A seed, and later a piece. */
typedef struct node {
    segment area;
    int64_t score;
    size_t first, end; /* a piece's seeds in the path */
    enum { FREE, TAKEN, DROPPED } state;
    bool trimmed[2]; /* at its start, and at its end */
    /* Of the best chain that ends here: its score, this piece's shift by laps, and its start. */
    int64_t total, lap, origin;
    ptrdiff_t previous, next;
    bool joined;  /* to the next, in one part */
    bool spelled; /* as in a part */
} node;

typedef struct chainer {
    node *nodes;
    ptrdiff_t count;
    segment *path;
    int64_t least; /* a score that chance does not reach, and so the price of a jump */
    layout *result;
} chainer;

static bool same_strand(segment a, segment b)
{
    return a.on == b.on && a.reverse == b.reverse;
}

static int64_t bits_of(int64_t count)
{
    return 63 - __builtin_clzll((uint64_t)count + 1);
}

static int64_t shift_between(segment a, segment b)
{
    return target_length(between(a, b)) - query_length(between(a, b));
}

/* The part of a seed that lies within bounds on the contig. Its length may be negative. */
static segment clipped(segment seed, segment bounds)
{
    const int64_t head = MAX(bounds.target - seed.target, 0);
    const int64_t tail = MAX(seed.target_end - bounds.target_end, 0);
    seed.query += head, seed.query_end -= tail;
    seed.target += head, seed.target_end -= tail;
    return seed;
}

/* The area on the strand of another, and on a circle in the lap in which it next ends. */
static segment following(segment area, segment other)
{
    if (area.reverse != other.reverse)
        area = (segment){area.query,   area.query_end, -area.target_end,
                         -area.target, area.on,        other.reverse};
    const int64_t lap = area.on->length, ahead = area.target_end - other.target_end - 1;
    return area.on->circular ? moved(area, (ahead % lap + lap) % lap - ahead) : area;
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
                offer(to, self->nodes, from, link_gain(a, following(b, a), score));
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

/* The middle of a piece's longest seed, away from the letters that it shares with a tandem copy. */
static int64_t quiet_place(const chainer *self, const node *piece)
{
    segment own = piece->area, best = {0};
    for (const node *other = self->nodes; other < self->nodes + self->count; other++) {
        const int64_t start = other->area.target - piece->area.target;
        const int64_t end = other->area.target_end - piece->area.target_end;
        if (same_strand(other->area, own) && start < 0 && end < 0)
            own.target = MAX(own.target, other->area.target_end);
        if (same_strand(other->area, own) && start > 0 && end > 0)
            own.target_end = MIN(own.target_end, other->area.target);
    }
    for (size_t at = piece->first; at < piece->end; at++) {
        const segment seed = clipped(self->path[at], own);
        best = target_length(seed) > target_length(best) ? seed : best;
    }
    return (best.query + best.query_end) / 2;
}

/* Where a piece that covers the query's first one again reaches its start, or 0. A few shared
 * letters beside a longer head without a place are only the edges of an insertion. */
static int64_t return_to_start(const chainer *self, const node *piece)
{
    const segment head = self->nodes->area, area = piece->area;
    if (!same_strand(area, head) || area.target > head.target ||
        area.target_end >= head.target_end + STRUCTURAL ||
        area.target_end - head.target <= head.query)
        return 0;
    const segment *seed = &self->path[piece->first];
    while (seed->target_end <= head.target)
        seed++;
    return seed->query + head.target - seed->target;
}

/* The piece of the cut will give the strand, so one at the origin is preferred. */
static circle_turn find_turn(const chainer *self, int64_t length)
{
    const segment head = self->nodes->area;
    const int64_t lap = head.on->length;
    const node *best = self->nodes;
    int64_t covered = 0, highest = 0;
    for (const node *piece = best; piece < self->nodes + self->count; piece++) {
        const segment area = piece->area;
        const int64_t end = return_to_start(self, piece);
        if (end > 0 && 2 * (covered + head.target - area.target) > lap)
            return (circle_turn){head.query, end, quiet_place(self, best)};
        const int64_t weight = piece->score * (area.target % lap && area.target_end % lap ? 1 : 8);
        covered += area.on == head.on ? target_length(area) : 0;
        if (area.on == head.on && weight > highest)
            highest = weight, best = piece;
    }
    return (circle_turn){0, length, 2 * covered > lap ? quiet_place(self, best) : 0};
}

/* ---- Chains ---- */

static segment unrolled(const node *piece)
{
    return moved(piece->area, piece->lap);
}

/* Whether most of an area lies between two others on their contig. */
static bool lies_between(segment area, segment a, segment b)
{
    if (area.on != a.on)
        return false;
    area = following(area, a);
    return 2 * (MIN(area.target_end, b.target) - MAX(area.target, a.target_end)) >
           target_length(area);
}

static bool is_inverted_between(segment area, segment a, segment b)
{
    return area.reverse != a.reverse && lies_between(area, a, b);
}

/* A chain earns the inversions in its gaps. It goes only once round a circle. */
static void offer_link(chainer *self, ptrdiff_t from, node *to)
{
    const node *last = &self->nodes[from];
    const segment a = unrolled(last), b = following(to->area, a);
    const int64_t excess = a.on->circular ? b.target_end - last->origin - a.on->length : 0;
    int64_t gain = link_gain(a, b, to->score) - to->score * MAX(excess, 0) / target_length(b);
    for (const node *inner = last + 1; gain > 0 && inner < to; inner++)
        gain += inner->state == FREE && is_inverted_between(inner->area, a, b) ? inner->score : 0;
    offer(to, self->nodes, from, gain);
    if (to->previous == from)
        to->lap = b.target - to->area.target, to->origin = last->origin;
}

/* Its last piece. No chain passes a piece that is taken. */
static ptrdiff_t best_chain(chainer *self)
{
    ptrdiff_t best = NONE;
    for (ptrdiff_t at = 0; at < self->count; at++) {
        node *to = &self->nodes[at];
        if (to->state != FREE)
            continue;
        to->total = to->score, to->previous = NONE, to->lap = 0, to->origin = to->area.target;
        for (ptrdiff_t from = at - 1;
             from >= MAX(at - 2 * LOOKBACK, 0) && self->nodes[from].state != TAKEN; from--)
            if (self->nodes[from].state == FREE && same_strand(self->nodes[from].area, to->area))
                offer_link(self, from, to);
        if (to->total >= self->least && (best == NONE || to->total > self->nodes[best].total))
            best = at;
    }
    return best;
}

/* Takes from a piece the end that overlaps an area, or all of it. */
static void trim(node *piece, segment claimed)
{
    segment *own = &piece->area;
    claimed = following(claimed, (segment){.target_end = own->target, .reverse = own->reverse});
    const int64_t length = target_length(*own);
    const int64_t lost =
        MIN(own->target_end, claimed.target_end) - MAX(own->target, claimed.target);
    if (lost >= length)
        piece->state = DROPPED;
    else if (lost > 0 && claimed.target <= own->target)
        own->target += lost, own->query += lost, piece->trimmed[0] = true;
    else if (lost > 0 && claimed.target_end >= own->target_end)
        own->target_end -= lost, own->query_end -= lost, piece->trimmed[1] = true;
    piece->score = piece->score * target_length(*own) / length;
}

/* The gap after a piece is one event, unless much in it has a place of its own. What little has
 * one is then dropped, apart from an inversion. */
static void settle_gap(chainer *self, node *from)
{
    const node *to = &self->nodes[from->next], *end = self->nodes + self->count;
    const segment a = unrolled(from), b = unrolled(to);
    int64_t in_query = 0, in_contig = 0;
    for (const node *other = self->nodes; other < end; other++) {
        const bool between = other != from && other != to && lies_between(other->area, a, b);
        if (other->state == TAKEN && between)
            return;
        in_query +=
            other->state == FREE && other > from && other < to ? target_length(other->area) : 0;
        in_contig += other->state == FREE && between ? target_length(other->area) : 0;
    }
    from->joined = MAX(in_query, in_contig) <= LONGEST_SPELLED;
    for (node *other = self->nodes; from->joined && other < end; other++)
        if (other->state == FREE &&
            (other > from && other < to ? !is_inverted_between(other->area, a, b)
                                        : lies_between(other->area, a, b)))
            other->state = DROPPED;
}

/* A chain in the gap of an earlier one may be an inversion there. */
static adiag_status note_inversion(chainer *self, node *first, segment whole, adiag_error *error)
{
    const node *host = NULL;
    for (const node *earlier = self->nodes; earlier < first; earlier++)
        host = earlier->state == TAKEN ? earlier : host;
    if (!host || host->next == NONE)
        return ADIAG_OK;
    const segment a = unrolled(host), b = unrolled(&self->nodes[host->next]);
    for (node *piece = first; piece < self->nodes + host->next; piece++)
        piece->spelled = host->joined;
    if (host->joined)
        return segment_add(&self->result->inversions, whole, error);
    const int64_t low = whole.reverse ? -whole.target_end : whole.target;
    if (!is_inverted_between(whole, a, b) || target_length(whole) <= LONGEST_SPELLED || low < 0 ||
        low + target_length(whole) > whole.on->length)
        return ADIAG_OK;
    if (target_length(between(a, b)) < target_length(whole) + STRUCTURAL &&
        query_length(between(a, b)) < query_length(whole) + STRUCTURAL)
        self->result->breaks -= 2;
    return segment_add(&self->result->symbols, whole, error);
}

/* Lists the seeds of the part that starts with a piece. It may reach out to the other parts. */
static adiag_status add_part(chainer *self, const node *piece, int64_t length, adiag_error *error)
{
    layout *result = self->result;
    query_part part = {result->seeds.count, .spelled = piece->spelled};
    const node *first = piece;
    segment last = {.target_end = INT64_MIN / 2};
    for (;; piece = &self->nodes[piece->next]) {
        segment bounds = unrolled(piece);
        bounds.target_end = MIN(bounds.target_end, piece->origin + bounds.on->length);
        for (size_t index = piece->first; index < piece->end; index++) {
            segment seed = clipped(moved(self->path[index], piece->lap), bounds);
            const int64_t shared =
                MAX(MAX(last.target_end - seed.target, last.query_end - seed.query), 0);
            seed.query += shared, seed.target += shared;
            if (target_length(seed) > 0)
                TRY(segment_add(&result->seeds, last = seed, error));
        }
        if (!piece->joined)
            break;
    }
    part.end = result->seeds.count;
    if (part.end == part.first)
        return ADIAG_OK;
    const int64_t start = result->seeds.at[part.first].query;
    part.before = first->trimmed[0] ? 0 : start;
    part.after = piece->trimmed[1] ? 0 : length - last.query_end;
    for (const node *other = self->nodes; other < self->nodes + self->count; other++)
        if (other->state == TAKEN && other < first)
            part.before = MIN(part.before, MAX(start - other->area.query_end, 0));
        else if (other->state == TAKEN && other > piece)
            part.after = MIN(part.after, MAX(other->area.query - last.query_end, 0));
    result->breaks += !part.spelled && result->part_count > 0;
    TRY(RESERVE(result->parts, result->part_count + 1, error));
    result->parts.at[result->part_count++] = part;
    return ADIAG_OK;
}

static adiag_status take_chain(chainer *self, ptrdiff_t last, adiag_error *error)
{
    node *nodes = self->nodes;
    ptrdiff_t first = NONE;
    for (ptrdiff_t at = last; at != NONE; first = at, at = nodes[at].previous)
        nodes[at].state = TAKEN, nodes[at].next = first;
    segment whole = unrolled(&nodes[last]);
    whole.query = nodes[first].area.query, whole.target = nodes[first].area.target;

    for (ptrdiff_t at = first; at != NONE; at = nodes[at].next)
        for (node *other = nodes; other < nodes + self->count; other++)
            if (other->state == FREE && other->area.on == whole.on)
                trim(other, nodes[at].area);
    for (ptrdiff_t at = first; at != last; at = nodes[at].next)
        settle_gap(self, &nodes[at]);
    return note_inversion(self, &nodes[first], whole, error);
}

/* A piece from the inside of another one's letters is an extra copy of them. */
static void drop_copies(chainer *self)
{
    for (node *piece = self->nodes; piece < self->nodes + self->count; piece++)
        for (const node *other = self->nodes; other < self->nodes + self->count; other++) {
            if (other->area.on != piece->area.on || other->score <= piece->score)
                continue;
            const segment inner = following(piece->area, (segment){.target_end = other->area.target,
                                                                   .reverse = other->area.reverse});
            if (inner.target > other->area.target && inner.target_end < other->area.target_end)
                piece->state = DROPPED;
        }
}

adiag_status lay_out(const reference *on, const segment_list *seeds, int64_t length, layout *result,
                     adiag_error *error)
{
    chainer self = {.nodes = allocate(seeds->count, sizeof(node), error),
                    .path = allocate(seeds->count, sizeof(segment), error),
                    .least =
                        2 * (bits_of(length) + bits_of((int64_t)on->letters)) + MIN(length, 32),
                    .result = result};
    adiag_status status = self.nodes && self.path ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    if (status == ADIAG_OK) {
        find_pieces(&self, seeds);
        if (self.count > 0 && self.nodes->area.on->circular)
            result->turn = find_turn(&self, length);
        drop_copies(&self);
    }
    for (ptrdiff_t last; status == ADIAG_OK && (last = best_chain(&self)) != NONE;)
        status = take_chain(&self, last, error);
    for (const node *piece = self.nodes; status == ADIAG_OK && piece < self.nodes + self.count;
         piece++)
        if (piece->state == TAKEN &&
            (piece->previous == NONE || !self.nodes[piece->previous].joined))
            status = add_part(&self, piece, length, error);
    free(self.nodes);
    free(self.path);
    return status;
}

void layout_free(layout *self)
{
    free(self->seeds.at);
    free(self->inversions.at);
    free(self->symbols.at);
    free(self->parts.at);
    *self = (layout){0};
}
