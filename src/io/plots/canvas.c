#include "io/plots/canvas.h"

#include "base/numbers.h"

#include <float.h>
#include <stdlib.h>

/* The X Window System's "fixed" font at 8 by 13, which is in the public domain: the characters from
 * ' ' to '~', with two hexadecimal digits for each row of pixels. */
static const char glyphs[][2 * GLYPH_HEIGHT + 1] = {
    "00000000000000000000000000", "00001010101010101000100000", "00002424240000000000000000",
    "00000024247e247e2424000000", "0000103c505038141478100000", "0000225224080810242a440000",
    "00000000304848304a443a0000", "00001010100000000000000000", "00000408081010100808040000",
    "00002010100808081010200000", "000024187e1824000000000000", "0000000010107c101000000000",
    "00000000000000000038304000", "0000000000007c000000000000", "00000000000000000010381000",
    "00000202040810204080800000", "00001824424242424224180000", "000010305010101010107c0000",
    "00003c424202041820407e0000", "00007e0204081c0202423c0000", "0000040c142444447e04040000",
    "00007e40405c620202423c0000", "00001c2040405c6242423c0000", "00007e02040808101020200000",
    "00003c4242423c4242423c0000", "00003c4242463a020204380000", "00000000103810000010381000",
    "00000000103810000038304000", "00000204081020100804020000", "00000000007e00007e00000000",
    "00004020100804081020400000", "00003c42420204080800080000", "00003c42424e52564a403c0000",
    "000018244242427e4242420000", "00007844424478444244780000", "00003c424040404040423c0000",
    "00007844424242424244780000", "00007e404040784040407e0000", "00007e40404078404040400000",
    "00003c424040404e42463a0000", "0000424242427e424242420000", "00007c101010101010107c0000",
    "00001f04040404040444380000", "00004244485060504844420000", "000040404040404040407e0000",
    "00008282c6aa92928282820000", "0000424262524a464242420000", "00003c424242424242423c0000",
    "00007c4242427c404040400000", "00003c4242424242524a3c0200", "00007c4242427c504844420000",
    "00003c4240403c0202423c0000", "0000fe10101010101010100000", "000042424242424242423c0000",
    "00008282444444282828100000", "000082828282929292aa440000", "00008282442810284482820000",
    "00008282442810101010100000", "00007e020408102040407e0000", "00003c202020202020203c0000",
    "00008080402010080402020000", "00007808080808080808780000", "00001028440000000000000000",
    "0000000000000000000000fe00", "00100800000000000000000000", "00000000003c023e42463a0000",
    "00004040405c624242625c0000", "00000000003c424040423c0000", "00000202023a464242463a0000",
    "00000000003c427e40423c0000", "00001c2220207c202020200000", "00000000003a444438403c423c",
    "00004040405c62424242420000", "000000100030101010107c0000", "00000004000c04040404444438",
    "00004040404448704844420000", "000030101010101010107c0000", "0000000000ec92929292820000",
    "00000000005c62424242420000", "00000000003c424242423c0000", "00000000005c6242625c404040",
    "00000000003a4642463a020202", "00000000005c22202020200000", "00000000003c42300c423c0000",
    "00000020207c202020221c0000", "000000000044444444443a0000", "00000000004444442828100000",
    "000000000082829292aa440000", "00000000004224181824420000", "0000000000424242463a02423c",
    "00000000007e040810207e0000", "00000e101008300810100e0000", "00001010101010101010100000",
    "0000700808100c100808700000", "00002454480000000000000000",
};

int64_t round_interval(double least)
{
    static const int leads[] = {1, 2, 5};
    for (int64_t power = 1;; power *= 10)
        for (size_t k = 0; k < COUNT_OF(leads); k++)
            if ((double)(leads[k] * power) >= least)
                return leads[k] * power;
}

raster canvas_create(int width, int height)
{
    const size_t size = (size_t)width * (size_t)height * 3;
    return (raster){memset(must_have(malloc(size)), UINT8_MAX, size), (size_t)width, (size_t)height,
                    true};
}

/* Moves a pixel so far towards a colour. */
static void blend(const raster *self, int x, int y, rgb colour, double share)
{
    if (share <= 0 || x < 0 || y < 0 || x >= (int)self->width || y >= (int)self->height)
        return;
    uint8_t *pixel = self->bytes + 3 * ((size_t)y * self->width + (size_t)x);
    for (int k = 0; k < 3; k++) {
        const uint8_t level = (uint8_t)(colour >> (16 - 8 * k));
        pixel[k] = share >= 1 ? level : (uint8_t)lround(pixel[k] + (level - pixel[k]) * share);
    }
}

void canvas_fill(const raster *self, pixel_box area, rgb colour)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            blend(self, x, y, colour, 1);
}

void canvas_line(const raster *self, int from_x, int from_y, int to_x, int to_y, int pen,
                 rgb colour)
{
    const int across = to_x - from_x, down = to_y - from_y;
    const int steps = MAX(MAX(abs(across), abs(down)), 1);
    for (int k = 0; k <= steps; k++) {
        const int x = from_x + across * k / steps, y = from_y + down * k / steps;
        canvas_fill(self, (pixel_box){x - pen / 2, y - pen / 2, pen, pen}, colour);
    }
}

/* Steps along the longer direction, and colours the pixels to either side by their distance from
 * the nearest point of the line. */
void canvas_stroke(const raster *self, canvas_point from, canvas_point to, rgb colour)
{
    const double radius = 1.3;
    enum { REACH = 3 };
    const bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    if (steep) {
        from = (canvas_point){from.y, from.x};
        to = (canvas_point){to.y, to.x};
    }
    const double run = to.x - from.x, rise = to.y - from.y;
    const double square = fmax(run * run + rise * rise, DBL_MIN);
    const double slope = run != 0 ? rise / run : 0;
    for (int x = (int)fmin(from.x, to.x) - REACH; x <= (int)fmax(from.x, to.x) + REACH; x++) {
        const int middle = (int)lround(from.y + slope * (x - from.x));
        for (int y = middle - REACH; y <= middle + REACH; y++) {
            const double dx = x - from.x, dy = y - from.y;
            const double along = fmin(fmax((dx * run + dy * rise) / square, 0), 1);
            blend(self, steep ? y : x, steep ? x : y, colour,
                  radius + 0.5 - hypot(dx - along * run, dy - along * rise));
        }
    }
}

static bool is_ink(char character, int row, int column)
{
    const char *glyph = glyphs[(character >= ' ' && character <= '~' ? character : '?') - ' '];
    const char digit = glyph[2 * row + column / 4];
    return (digit <= '9' ? digit - '0' : digit - 'a' + 10) >> (3 - column % 4) & 1;
}

void canvas_text(const raster *self, int x, int y, text_anchor anchor, const char *text)
{
    const int width = text_width(text);
    const int left = anchor == TOP_LEFT ? 0 : anchor == RIGHT_CENTRE ? -width : -width / 2;
    const int top = anchor == RIGHT_CENTRE ? -GLYPH_HEIGHT / 2 : 0;
    for (int along = 0; along < width; along++) {
        for (int row = 0; row < GLYPH_HEIGHT; row++) {
            const int right = left + along, down = top + row;
            blend(self, x + (anchor == UPWARDS ? down : right),
                  y + (anchor == UPWARDS ? -right : down), INK,
                  is_ink(text[along / GLYPH_WIDTH], row, along % GLYPH_WIDTH));
        }
    }
}
